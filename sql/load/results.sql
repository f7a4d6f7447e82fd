-- Load one model's results for one corpus. The statistics were computed with its snapshot.

INSERT INTO mentions
SELECT
    getvariable('corpus'), doc_id, getvariable('model'),
    m.start_char, m.end_char, m.sentence_start, m.sentence_end, m.surface, m.concept_id, m.label,
    round(m.score::DOUBLE, 4), m.n_words, m.level, m.is_outermost
FROM (
    SELECT doc_id, unnest(mentions) AS m
    FROM extracted JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash)
);

INSERT INTO concept_stats BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename) FROM stats;

INSERT INTO concept_type_stats BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename) FROM type_stats;

INSERT INTO concept_nesting BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (filename) FROM nesting;
