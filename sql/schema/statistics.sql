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
COMMENT ON COLUMN concept_stats.standalone_freq IS 'Its spans that are not inside a longer mention.';
COMMENT ON COLUMN concept_stats.first_seen IS 'The earliest date of a document that mentions it.';
COMMENT ON COLUMN concept_stats.last_seen IS 'The latest date of a document that mentions it.';
COMMENT ON COLUMN concept_stats.c_value IS
    'The C-value: log2(n_words + 1) * (freq - the mean freq of the longer concepts that it was found inside).';
COMMENT ON COLUMN concept_stats.keyness IS
    'How much commoner it is in the corpus than in general language, as log2 of the ratio of the two rates. A '
    'concepts.zipf below 1 is taken as 1.';
COMMENT ON COLUMN concept_stats.termhood IS
    'A score for how likely it is to be a term of this corpus. Use it to order the concepts of one corpus. It is a '
    'probability only if a `terms` model gave it.';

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
COMMENT ON COLUMN concept_type_stats.label IS 'The label, as in mentions.label.';
COMMENT ON COLUMN concept_type_stats.freq IS 'Its mentions with this label.';
COMMENT ON COLUMN concept_type_stats.doc_freq IS 'Documents with such a mention.';
COMMENT ON COLUMN concept_type_stats.standalone_freq IS 'Its mentions with this label that are not inside a longer mention.';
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
COMMENT ON COLUMN concept_nesting.freq IS
    'How many times a span of the inner concept was found inside a span of the outer one.';
