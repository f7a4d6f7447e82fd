-- Gather the undecided terms that reviews may re-rank, and the accepted and rejected terms to learn from. They are
-- numbered in the order of their scores.
--
-- Reads: terms, concepts, mentions, documents.
-- Leaves: pool, sampled.

CREATE OR REPLACE TEMP TABLE pool AS
WITH ordered AS (
    SELECT *, row_number() OVER (ORDER BY score DESC, freq DESC, group_id) AS place, status <> 'candidate' AS is_decided
    FROM terms
    WHERE corpus = getvariable('corpus') AND status IN ('candidate', 'accepted', 'rejected')
),
chosen AS (
    FROM ordered WHERE NOT is_decided AND place <= 5000
    UNION ALL
    (FROM ordered WHERE is_decided ORDER BY hash(group_id), group_id LIMIT 2000)
)
SELECT
    row_number() OVER (ORDER BY place) - 1 AS number, place, group_id, term, status, score, freq, doc_freq, standalone_freq, is_name,
    coalesce(zipf, 0) AS zipf
FROM chosen LEFT JOIN concepts ON concept_id = group_id
ORDER BY place;

-- A sample of about a million words is enough to show in which contexts a term occurs.
CREATE OR REPLACE TEMP TABLE sampled AS
SELECT number, doc_id, sentence_start, mentions.score
FROM mentions JOIN pool USING (group_id)
WHERE corpus = getvariable('corpus')
    AND doc_id % (SELECT 1 + sum(n_words) // 1000000 FROM documents WHERE corpus = getvariable('corpus'))::BIGINT = 0;
