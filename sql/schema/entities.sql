CREATE TABLE entities (
    corpus VARCHAR NOT NULL,
    entity_id BIGINT NOT NULL,
    name VARCHAR NOT NULL,
    type VARCHAR NOT NULL,
    freq BIGINT NOT NULL,
    doc_freq BIGINT NOT NULL,
    first_seen DATE,
    last_seen DATE,
    wikipedia_title VARCHAR,
    group_id BIGINT NOT NULL,
    is_fragment BOOLEAN NOT NULL,
    body_freq BIGINT NOT NULL,
    body_doc_freq BIGINT NOT NULL
);
COMMENT ON TABLE entities IS 'One row for each person, organisation, place or other named thing in each corpus.';
COMMENT ON COLUMN entities.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN entities.entity_id IS
    'With corpus, joins to mentions and entity_spellings. It stays the same after a refresh, unless the entity is merged '
    'with another.';
COMMENT ON COLUMN entities.name IS 'The commonest spelling of its full name, or the name that a user gave it.';
COMMENT ON COLUMN entities.type IS 'The commonest type of its mentions, or the type that a user gave it.';
COMMENT ON COLUMN entities.freq IS 'Its mentions, under any of its names, nested ones included.';
COMMENT ON COLUMN entities.doc_freq IS 'Documents that mention it.';
COMMENT ON COLUMN entities.first_seen IS 'The earliest date of a document that mentions it.';
COMMENT ON COLUMN entities.last_seen IS 'The latest date of a document that mentions it.';
COMMENT ON COLUMN entities.wikipedia_title IS
    'The title of its Wikipedia page. NULL unless the loaded titles leave no doubt which page that is.';
COMMENT ON COLUMN entities.group_id IS 'The term that its full name belongs to. With corpus, joins to terms.';
COMMENT ON COLUMN entities.is_fragment IS
    'True if it is probably not an entity of its own, so that lists leave it out. That covers a surname whose documents do '
    'not show who is meant, the plural of a surname, and a name that mostly occurs inside longer names. It is false for an '
    'entity that a user has renamed or retyped.';
COMMENT ON COLUMN entities.body_freq IS 'Its mentions outside boilerplate.';
COMMENT ON COLUMN entities.body_doc_freq IS 'Documents that mention it outside boilerplate.';

CREATE TABLE entity_spellings (
    corpus VARCHAR NOT NULL,
    entity_id BIGINT NOT NULL,
    spelling VARCHAR NOT NULL,
    group_id BIGINT NOT NULL,
    freq BIGINT NOT NULL
);
COMMENT ON TABLE entity_spellings IS 'One row for each name under which an entity appears. A surname may be in several entities.';
COMMENT ON COLUMN entity_spellings.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN entity_spellings.entity_id IS 'With corpus, joins to entities.';
COMMENT ON COLUMN entity_spellings.spelling IS 'The name as written, without any title or possessive ending.';
COMMENT ON COLUMN entity_spellings.group_id IS 'The term that it belongs to. With corpus, joins to terms.';
COMMENT ON COLUMN entity_spellings.freq IS
    'The entity''s mentions with this spelling. Within one document, spellings that differ only in case are counted under '
    'one of them.';
