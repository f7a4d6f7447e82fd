-- Count one model's mentions in one corpus.
--
-- Reads: extracted (a row for each text, with its mentions), kept (a row for each document).
-- Leaves: by_document, spans, counts, type_counts, spellings, nesting.

CREATE OR REPLACE TEMP VIEW by_document AS
SELECT doc_id, published, run_id, mentions, nesting FROM extracted JOIN kept USING (text_hash);

CREATE OR REPLACE TEMP TABLE spans AS
SELECT
    doc_id, published, run_id, m.concept_id, m.label, m.surface, m.score, m.is_outermost, m.is_first_label,
    m.start_char, m.end_char, m.sentence_start, m.sentence_end
FROM (SELECT doc_id, published, run_id, unnest(mentions) AS m FROM by_document);

CREATE OR REPLACE TEMP TABLE counts AS
SELECT
    concept_id,
    count(*) AS freq,
    count(DISTINCT doc_id) AS doc_freq,
    count(*) FILTER (is_outermost) AS standalone_freq,
    min(published) AS first_seen,
    max(published) AS last_seen,
    -- Whole numbers add up the same in any order.
    sum(round(score * 1e4)::INTEGER) / count(*) / 1e4 AS mean_score
FROM spans
WHERE is_first_label
GROUP BY ALL;

-- With one label, the counts by label are those above.
SET VARIABLE only_label = (SELECT if(min(label) = max(label), min(label), NULL) FROM spans);

CREATE OR REPLACE TEMP TABLE type_counts AS
SELECT
    concept_id,
    label,
    count(*) AS freq,
    count(DISTINCT doc_id) AS doc_freq,
    count(*) FILTER (is_outermost) AS standalone_freq,
    min(published) AS first_seen,
    max(published) AS last_seen
FROM spans
WHERE getvariable('only_label') IS NULL
GROUP BY ALL
UNION ALL BY NAME
SELECT * EXCLUDE (mean_score), getvariable('only_label')::VARCHAR AS label
FROM counts
WHERE getvariable('only_label') IS NOT NULL;

CREATE OR REPLACE TEMP TABLE spellings AS
WITH surfaces AS (
    SELECT
        concept_id,
        surface,
        count(*) AS freq,
        sum(is_outermost::INTEGER) AS standalone_freq,
        -- A sentence may open with a quote or a bracket.
        sum((start_char > sentence_start + 1)::INTEGER) AS mid_sentence_freq,
        min(run_id) AS run_id
    FROM spans
    WHERE is_first_label
    GROUP BY ALL
)
SELECT
    concept_id,
    regexp_replace(surface, '[\s\pZ]+', ' ', 'g') AS spelling,
    sum(freq)::BIGINT AS freq,
    sum(standalone_freq)::BIGINT AS standalone_freq,
    sum(mid_sentence_freq)::BIGINT AS mid_sentence_freq,
    min(run_id) AS run_id
FROM surfaces
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE nesting AS
SELECT pair.outer_id, pair.inner_id, count(*) AS freq
FROM (SELECT unnest(nesting) AS pair FROM by_document)
GROUP BY ALL;
