CREATE TABLE concept_stats (
    corpus VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    concept_id BIGINT NOT NULL,
    concept VARCHAR NOT NULL,
    freq BIGINT NOT NULL,
    doc_freq BIGINT NOT NULL,
    standalone_freq BIGINT NOT NULL,
    first_seen DATE,
    last_seen DATE,
    c_value DOUBLE NOT NULL,
    keyness DOUBLE,
    termhood DOUBLE NOT NULL
);
COMMENT ON TABLE concept_stats IS 'One row for each concept in each corpus. A span with two labels counts once.';
COMMENT ON COLUMN concept_stats.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN concept_stats.model IS 'The model that found it.';
COMMENT ON COLUMN concept_stats.concept_id IS 'Joins to concepts.';
COMMENT ON COLUMN concept_stats.concept IS 'The normal form.';
COMMENT ON COLUMN concept_stats.freq IS 'Its spans, nested ones included.';
COMMENT ON COLUMN concept_stats.doc_freq IS 'Documents that mention it.';
COMMENT ON COLUMN concept_stats.standalone_freq IS 'Its spans that no longer mention holds.';
COMMENT ON COLUMN concept_stats.first_seen IS 'The earliest date of a document that mentions it.';
COMMENT ON COLUMN concept_stats.last_seen IS 'The latest date of a document that mentions it.';
COMMENT ON COLUMN concept_stats.c_value IS 'log2(n_words + 1) * (freq - the mean freq of the concepts that hold it).';
COMMENT ON COLUMN concept_stats.keyness IS 'log2 of its rate in the corpus over its rate in general language, with zipf taken as at least 1.';
COMMENT ON COLUMN concept_stats.termhood IS 'How likely it is to be a term of this corpus. It orders the concepts of one corpus; from a terms model it is a probability.';

CREATE TABLE concept_type_stats (
    corpus VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    concept_id BIGINT NOT NULL,
    concept VARCHAR NOT NULL,
    label VARCHAR NOT NULL,
    freq BIGINT NOT NULL,
    doc_freq BIGINT NOT NULL,
    standalone_freq BIGINT NOT NULL,
    first_seen DATE,
    last_seen DATE
);
COMMENT ON TABLE concept_type_stats IS 'The counts of concept_stats, for each label that a concept bears.';
COMMENT ON COLUMN concept_type_stats.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN concept_type_stats.model IS 'The model that found it.';
COMMENT ON COLUMN concept_type_stats.concept_id IS 'Joins to concepts.';
COMMENT ON COLUMN concept_type_stats.concept IS 'The normal form.';
COMMENT ON COLUMN concept_type_stats.label IS 'The type.';
COMMENT ON COLUMN concept_type_stats.freq IS 'Its mentions with this label.';
COMMENT ON COLUMN concept_type_stats.doc_freq IS 'Documents with such a mention.';
COMMENT ON COLUMN concept_type_stats.standalone_freq IS 'Such mentions that no longer mention holds.';
COMMENT ON COLUMN concept_type_stats.first_seen IS 'The earliest date of a document with such a mention.';
COMMENT ON COLUMN concept_type_stats.last_seen IS 'The latest date of a document with such a mention.';

CREATE TABLE concept_nesting (
    corpus VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    outer_id BIGINT NOT NULL,
    inner_id BIGINT NOT NULL,
    freq BIGINT NOT NULL
);
COMMENT ON TABLE concept_nesting IS 'Which concepts were found inside which, at any depth.';
COMMENT ON COLUMN concept_nesting.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN concept_nesting.model IS 'The model that found them.';
COMMENT ON COLUMN concept_nesting.outer_id IS 'The concept_id of the longer one.';
COMMENT ON COLUMN concept_nesting.inner_id IS 'The concept_id of the one inside it.';
COMMENT ON COLUMN concept_nesting.freq IS 'Pairs of an outer span and an inner span that it holds.';
