-- Count the mentions of some texts. A worker runs this, and every figure can later be added to those of other workers.
--
-- Reads: extracted (a row for each text, with its mentions and the run that brought it).
-- Leaves: spans, counts, type_counts, spellings, nesting.

CREATE TEMP TABLE spans AS
SELECT
    text_hash, run_id, m.concept_id, m.label, m.surface, m.score, m.is_outermost, m.is_first_label,
    m.start_char, m.end_char, m.sentence_start, m.sentence_end, coalesce(nullif(m.phrase_type, ''), m.name_type) AS type
FROM (SELECT text_hash, run_id, unnest(mentions) AS m FROM extracted);

CREATE TEMP TABLE counts AS
SELECT
    concept_id,
    count(*) AS freq,
    count(DISTINCT text_hash) AS doc_freq,
    count(*) FILTER (is_outermost) AS standalone_freq,
    -- Scores are summed as whole numbers, so that the sum is the same in any order.
    sum(round(score * 1e4)::INTEGER)::BIGINT AS score_sum,
    min(run_id) AS run_id
FROM spans
WHERE is_first_label
GROUP BY ALL;

-- If there is only one label, the counts by label are the same as those above and need not be counted again.
SET VARIABLE only_label = (SELECT if(min(label) = max(label), min(label), NULL) FROM spans);

CREATE TEMP TABLE type_counts AS
SELECT
    concept_id,
    label,
    count(*) AS freq,
    count(DISTINCT text_hash) AS doc_freq,
    count(*) FILTER (is_outermost) AS standalone_freq
FROM spans
WHERE getvariable('only_label') IS NULL
GROUP BY ALL
UNION ALL
SELECT concept_id, getvariable('only_label')::VARCHAR, freq, doc_freq, standalone_freq
FROM counts
WHERE getvariable('only_label') IS NOT NULL;

CREATE TEMP TABLE spellings AS
SELECT
    concept_id, regexp_replace(surface, '[\s\pZ]+', ' ', 'g') AS spelling,
    freq, standalone_freq, mid_sentence_freq
FROM (
    SELECT
        concept_id,
        surface,
        count(*) AS freq,
        count(*) FILTER (is_outermost) AS standalone_freq,
        -- The second character still counts as the start, because a sentence may open with a quotation mark or a bracket.
        count(*) FILTER (start_char > sentence_start + 1) AS mid_sentence_freq
    FROM spans
    WHERE is_first_label
    GROUP BY ALL
);

CREATE TEMP TABLE nesting AS
SELECT pair.outer_id, pair.inner_id, count(*) AS freq
FROM (SELECT unnest(nesting) AS pair FROM extracted)
GROUP BY ALL;
