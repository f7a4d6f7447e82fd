CREATE TABLE aliases (
    alias VARCHAR NOT NULL,
    title VARCHAR NOT NULL
);
COMMENT ON TABLE aliases IS 'The redirects of every wiki dump that was read, either as a corpus or by `nerpipe titles`.';
COMMENT ON COLUMN aliases.alias IS 'The redirect''s own title. concepts.wikipedia_title may hold such a title.';
COMMENT ON COLUMN aliases.title IS 'The page that it leads to.';
