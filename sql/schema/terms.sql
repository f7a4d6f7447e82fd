CREATE TABLE terms (
    corpus VARCHAR NOT NULL,
    group_id BIGINT NOT NULL,
    term VARCHAR NOT NULL,
    rank BIGINT,
    score DOUBLE NOT NULL,
    freq BIGINT NOT NULL,
    doc_freq BIGINT NOT NULL,
    standalone_freq BIGINT NOT NULL,
    first_seen DATE,
    last_seen DATE,
    n_words SMALLINT NOT NULL,
    wikipedia_title VARCHAR,
    status VARCHAR NOT NULL,
    note VARCHAR,
    type VARCHAR,
    entity_id BIGINT,
    body_freq BIGINT NOT NULL,
    body_doc_freq BIGINT NOT NULL,
    is_name BOOLEAN NOT NULL
);
COMMENT ON TABLE terms IS
    'One row for each term in each corpus. A term is a group of spellings, which are listed in variants.';
COMMENT ON COLUMN terms.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN terms.group_id IS 'With corpus, joins to variants and mentions. It is also the concept_id of its base form.';
COMMENT ON COLUMN terms.term IS 'The spelling that names it.';
COMMENT ON COLUMN terms.rank IS 'Its place by score, from 1. NULL if it is left out of lists: see status.';
COMMENT ON COLUMN terms.score IS
    'The highest termhood of its concepts, times the share of its mentions that are outside boilerplate. It is halved for '
    'a date, for one outlet''s house style, and for a term in another script in a Latin-script corpus. A full name gets '
    'the best of its own score and those of its short forms.';
COMMENT ON COLUMN terms.freq IS 'Spans of all its variants, nested ones included.';
COMMENT ON COLUMN terms.doc_freq IS 'Documents that mention any variant.';
COMMENT ON COLUMN terms.standalone_freq IS 'Its spans that are not inside a longer mention.';
COMMENT ON COLUMN terms.first_seen IS 'The earliest date of a document that mentions it.';
COMMENT ON COLUMN terms.last_seen IS 'The latest date of a document that mentions it.';
COMMENT ON COLUMN terms.n_words IS 'Words in term, as separated by white space.';
COMMENT ON COLUMN terms.wikipedia_title IS
    'The loaded Wikipedia title that matches its base form, or else one that matches another of its variants.';
COMMENT ON COLUMN terms.status IS
    'Lists show a term whose status is "candidate" (the default) or "accepted" (by a reviewer). They leave out all the '
    'others. "rejected" means that a reviewer rejected it. "stopped" means that it is on the stop list. "short form" means '
    'that it is a shorter name of an entity that is listed under its full name. "fragment" means that it is mostly a piece '
    'of a name. "title" means that it often comes just before a person''s name. "boilerplate" means that at least half of '
    'its mentions are in boilerplate, or at least half of its documents have it only there, unless several outlets also '
    'use it in their own text. That status is also given to end matter such as credits, to TeX commands, and to the labels '
    'of speakers in transcripts.';
COMMENT ON COLUMN terms.note IS 'The reviewer''s note.';
COMMENT ON COLUMN terms.type IS 'The commonest type of its mentions, if most of them have a type; or the type that a user gave it.';
COMMENT ON COLUMN terms.entity_id IS 'If it is mostly a name, the entity that it most often stands for.';
COMMENT ON COLUMN terms.body_freq IS 'Its spans outside boilerplate.';
COMMENT ON COLUMN terms.is_name IS
    'True if it is an entity''s name, or is nearly always capitalised like a name. In German and Luxembourgish the second '
    'test is instead that most of its uses are proper nouns.';
COMMENT ON COLUMN terms.body_doc_freq IS 'Documents that mention it outside boilerplate.';

CREATE TABLE arrivals (
    corpus VARCHAR NOT NULL,
    concept_id BIGINT NOT NULL,
    run_id INTEGER NOT NULL
);
COMMENT ON TABLE arrivals IS 'When each concept came into each corpus.';
COMMENT ON COLUMN arrivals.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN arrivals.concept_id IS 'Joins to concepts.';
COMMENT ON COLUMN arrivals.run_id IS
    'The corpus''s latest run at the time when a document with this concept first reached the database. With corpus, joins '
    'to runs.';
