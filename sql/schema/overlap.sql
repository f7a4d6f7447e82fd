CREATE TABLE corpus_overlap (
    corpus_a VARCHAR NOT NULL,
    corpus_b VARCHAR NOT NULL,
    shared_concepts BIGINT NOT NULL,
    jaccard DOUBLE,
    a_covered_by_b DOUBLE,
    b_covered_by_a DOUBLE
);
COMMENT ON TABLE corpus_overlap IS 'One row for each pair of corpora, with corpus_a first in alphabetical order.';
COMMENT ON COLUMN corpus_overlap.corpus_a IS 'One corpus.';
COMMENT ON COLUMN corpus_overlap.corpus_b IS 'The other.';
COMMENT ON COLUMN corpus_overlap.shared_concepts IS 'Concepts that both mention.';
COMMENT ON COLUMN corpus_overlap.jaccard IS
    'The number of concepts that both corpora mention, divided by the number that either mentions.';
COMMENT ON COLUMN corpus_overlap.a_covered_by_b IS 'The share of corpus_a''s mentions whose concept corpus_b has too.';
COMMENT ON COLUMN corpus_overlap.b_covered_by_a IS 'The share of corpus_b''s mentions whose concept corpus_a has too.';
