-- Replace the variants and the concept statistics of one result (one model's mentions in one corpus). These tables are
-- only the size of its vocabulary, and they were already counted when the corpus's snapshot was made.
--
-- Reads: members, stats, type_stats, nesting, is_ours, and dates in internal.
-- Leaves: rows in touched, variants, concept_stats, concept_type_stats and concept_nesting.

INSERT INTO touched
SELECT concept_id FROM concept_stats WHERE is_ours(corpus, model) UNION SELECT concept_id FROM stats;

DELETE FROM variants WHERE is_ours(corpus, model);
INSERT INTO variants
SELECT
    getvariable('corpus'), getvariable('model'),
    group_id, term, concept_id, spelling, freq, standalone_freq, joined_to, reason, evidence
FROM members;

DELETE FROM concept_stats WHERE is_ours(corpus, model);
INSERT INTO concept_stats BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename, is_proper)
FROM stats JOIN (
    SELECT concept_id, min(first_seen) AS first_seen, max(last_seen) AS last_seen
    FROM nerpipe.internal.dates
    WHERE result = getvariable('result')
    GROUP BY ALL
) USING (concept_id);

DELETE FROM concept_type_stats WHERE is_ours(corpus, model);
INSERT INTO concept_type_stats BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename)
FROM type_stats JOIN (
    SELECT concept_id, label, min(first_seen) AS first_seen, max(last_seen) AS last_seen
    FROM nerpipe.internal.dates
    WHERE result = getvariable('result')
    GROUP BY ALL
) USING (concept_id, label);

DELETE FROM concept_nesting WHERE is_ours(corpus, model);
INSERT INTO concept_nesting BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename) FROM nesting;
