-- Load one model's results for one corpus. The statistics were computed with its snapshot.
--
-- Reads: members, extracted, stored_records, boilerplate, stats, type_stats, nesting.
-- Leaves: concept_groups; rows in variants, mentions, concept_stats, concept_type_stats and
--   concept_nesting.

INSERT INTO variants
SELECT
    getvariable('corpus'), getvariable('model'),
    group_id, term, concept_id, spelling, freq, standalone_freq, joined_to, reason, evidence
FROM members;

-- A concept is in one group, unless its capitalised spellings are a name: "Windows", "windows".
CREATE OR REPLACE TEMP TABLE concept_groups AS
SELECT concept_id, min(group_id) FILTER (NOT is_capitalised) AS plain_id, min(group_id) FILTER (is_capitalised) AS name_id
FROM members
GROUP BY ALL;

-- The planner can't see how far unnest multiplies rows, and would hold all mentions in a hash table.
SET disabled_optimizers = 'join_order,build_side_probe_side';

INSERT INTO mentions
SELECT
    getvariable('corpus'), found.doc_id, getvariable('model'),
    m.start_char, m.end_char, m.sentence_start, m.sentence_end, m.surface, m.concept_id, m.label,
    round(m.score::DOUBLE, 4), m.n_words, m.level, m.is_outermost,
    CASE
        WHEN plain_id <> name_id THEN if(has_capital(m.surface), name_id, plain_id)
        ELSE coalesce(plain_id, name_id)
    END,
    boilerplate.doc_id IS NOT NULL,
    coalesce(nullif(m.phrase_type, ''), m.name_type),
    m.is_concept IS NOT false, m.name_type IS NOT NULL, m.phrase_type IS NOT NULL
FROM (
    SELECT doc_id, unnest(mentions) AS m
    FROM extracted JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash)
) AS found
LEFT JOIN concept_groups ON concept_groups.concept_id = m.concept_id
LEFT JOIN boilerplate ON boilerplate.doc_id = found.doc_id AND boilerplate.sentence_start = m.sentence_start;

RESET disabled_optimizers;

INSERT INTO concept_stats BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename) FROM stats;

INSERT INTO concept_type_stats BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename) FROM type_stats;

INSERT INTO concept_nesting BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename) FROM nesting;
