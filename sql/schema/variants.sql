CREATE TABLE variants (
    corpus VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    group_id BIGINT NOT NULL,
    term VARCHAR NOT NULL,
    concept_id BIGINT NOT NULL,
    spelling VARCHAR NOT NULL,
    freq BIGINT NOT NULL,
    standalone_freq BIGINT NOT NULL,
    joined_to VARCHAR,
    reason VARCHAR,
    evidence VARCHAR
);
COMMENT ON TABLE variants IS 'One row for each spelling in each corpus, with its group and why it is there.';
COMMENT ON COLUMN variants.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN variants.model IS 'The model that found it.';
COMMENT ON COLUMN variants.group_id IS 'The concept_id of the group''s base form. It depends on the corpus, and a refresh may change it.';
COMMENT ON COLUMN variants.term IS 'The spelling that names the group.';
COMMENT ON COLUMN variants.concept_id IS 'Joins to concepts.';
COMMENT ON COLUMN variants.spelling IS 'As written, with each run of white space as one space.';
COMMENT ON COLUMN variants.freq IS 'Spans with this spelling.';
COMMENT ON COLUMN variants.standalone_freq IS 'Spans with this spelling that are not inside a longer mention.';
COMMENT ON COLUMN variants.joined_to IS
    'The spelling through which it joined the group. Following these links leads to the base form, where this is NULL.';
COMMENT ON COLUMN variants.reason IS
    'Why it was joined: case, punctuation, possessive, inflection, acronym, redirect or review (a user''s merge).';
COMMENT ON COLUMN variants.evidence IS 'For an acronym, its definition in the corpus. For a redirect, the two titles.';
