CREATE TABLE reviews (
    corpus VARCHAR NOT NULL,
    concept VARCHAR NOT NULL,
    decision VARCHAR,
    note VARCHAR,
    variants VARCHAR[] NOT NULL
);
COMMENT ON TABLE reviews IS 'What nerpipe review has read, whether or not the current model finds the concept.';
COMMENT ON COLUMN reviews.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN reviews.concept IS 'The normal form that was reviewed.';
COMMENT ON COLUMN reviews.decision IS 'accepted, rejected, or stopped for a line of the stop list. NULL for a note alone.';
COMMENT ON COLUMN reviews.note IS 'The reviewer''s note.';
COMMENT ON COLUMN reviews.variants IS 'The other normal forms in the reviewed row.';
