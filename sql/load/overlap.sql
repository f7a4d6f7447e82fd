-- Compare the concepts of each pair of corpora.
--
-- Reads: corpora, concept_stats.
-- Leaves: rows in corpus_overlap.

DELETE FROM corpus_overlap;

INSERT INTO corpus_overlap
WITH totals AS (
    SELECT corpus, count(concept_id) AS concepts, sum(freq) AS mentions
    FROM corpora LEFT JOIN concept_stats USING (corpus)
    GROUP BY ALL
),
shared AS (
    SELECT
        a.corpus AS corpus_a, b.corpus AS corpus_b,
        count(*) AS concepts, sum(a.freq) AS mentions_a, sum(b.freq) AS mentions_b
    FROM concept_stats AS a JOIN concept_stats AS b ON a.concept_id = b.concept_id AND a.corpus < b.corpus
    GROUP BY ALL
)
SELECT
    a.corpus,
    b.corpus,
    coalesce(shared.concepts, 0) AS in_both,
    in_both / nullif(a.concepts + b.concepts - in_both, 0),
    coalesce(mentions_a, 0) / a.mentions,
    coalesce(mentions_b, 0) / b.mentions
FROM totals AS a
JOIN totals AS b ON a.corpus < b.corpus
LEFT JOIN shared ON corpus_a = a.corpus AND corpus_b = b.corpus;
