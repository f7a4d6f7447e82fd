-- Count one model's mentions in one corpus.
--
-- Reads `extracted` (a row for each text, with its mentions) and `stored_records` (the catalogue).

CREATE OR REPLACE TEMP VIEW by_document AS
SELECT doc_id, published, mentions, nesting
FROM extracted JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash);

CREATE OR REPLACE TEMP TABLE spans AS
SELECT doc_id, published, m.concept_id, m.label, m.surface, m.score, m.is_outermost, m.is_first_label
FROM (SELECT doc_id, published, unnest(mentions) AS m FROM by_document);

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
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE spellings AS
SELECT concept_id, regexp_replace(surface, '[\s\pZ]+', ' ', 'g') AS spelling, sum(freq)::BIGINT AS freq
FROM (SELECT concept_id, surface, count(*) AS freq FROM spans WHERE is_first_label GROUP BY ALL)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE nesting AS
SELECT pair.outer_id, pair.inner_id, count(*) AS freq
FROM (SELECT unnest(nesting) AS pair FROM by_document)
GROUP BY ALL;

DROP TABLE spans;
