-- One corpus's groups of variants, counted, ranked and marked with its reviews.
--
-- Reads: variants, concept_stats, concepts, reviews, and group_counts, group_types and dates in internal.
-- Leaves: parts; rows in terms.

-- A concept has two parts where its capitalised spellings are a name, and otherwise one.
CREATE OR REPLACE TEMP TABLE parts AS
SELECT part.*, stats.* EXCLUDE (concept_id, freq), stats.freq AS concept_freq, wikipedia_title
FROM (
    SELECT
        group_id, concept_id, any_value(term) AS term,
        sum(freq)::BIGINT AS freq, sum(standalone_freq)::BIGINT AS standalone_freq
    FROM variants
    WHERE corpus = getvariable('corpus')
    GROUP BY ALL
) AS part
JOIN (
    SELECT concept_id, concept, freq, termhood FROM concept_stats WHERE corpus = getvariable('corpus')
) AS stats USING (concept_id)
JOIN concepts USING (concept_id);

DELETE FROM terms WHERE corpus = getvariable('corpus');

INSERT INTO terms
WITH grouped AS (
    SELECT
        group_id,
        any_value(term) AS term,
        sum(freq) AS freq,
        sum(standalone_freq) AS standalone_freq,
        -- The lesser part of a concept has only its share of the score.
        max(if(2 * freq >= concept_freq, termhood, least(termhood, termhood * freq / concept_freq))) AS score,
        arg_min(wikipedia_title, (concept_id <> group_id, -freq, concept_id)) AS wikipedia_title
    FROM parts
    GROUP BY ALL
),
counted AS (
    SELECT
        group_id, doc_freq, uses, first_seen, last_seen,
        boilerplate_uses / uses AS boilerplate_share,
        boilerplate_doc_freq / doc_freq AS boilerplate_documents
    FROM internal.group_counts JOIN (
        SELECT group_id, min(first_seen) AS first_seen, max(last_seen) AS last_seen
        FROM internal.dates
        WHERE result = getvariable('result')
        GROUP BY ALL
    ) USING (group_id)
    WHERE result = getvariable('result')
),
typed AS (
    SELECT group_id, min((-uses, type))[2] AS type, sum(uses) AS typed_uses
    FROM internal.group_types
    WHERE result = getvariable('result')
    GROUP BY ALL
),
-- A term's own review comes first, then the stop list, then the review of a row that listed it.
marks AS (
    SELECT corpus, concept, decision, note, if(decision = 'stopped', 2, 1) AS precedence FROM reviews
    UNION ALL
    SELECT corpus, unnest(variants), decision, note, 3 FROM reviews
),
marked AS (
    SELECT
        group_id,
        arg_min(decision, (precedence, concept_id <> group_id, -freq, decision)) AS decision,
        arg_min(note, (precedence, concept_id <> group_id, -freq, note)) AS note
    FROM marks JOIN parts USING (concept)
    -- The key "windows" is the name's; among the variants of "window" it is the plural.
    WHERE corpus = getvariable('corpus') AND (freq = concept_freq OR (concept_id = group_id) = (precedence < 3))
    GROUP BY ALL
),
judged AS (
    SELECT
        * REPLACE (least(score, score * (1 - boilerplate_share)) AS score),
        coalesce(decision, if(boilerplate_documents >= 0.5, 'boilerplate', 'candidate')) AS status
    FROM grouped JOIN counted USING (group_id) LEFT JOIN marked USING (group_id) LEFT JOIN typed USING (group_id)
)
SELECT
    getvariable('corpus'), group_id, term,
    CASE WHEN status IN ('candidate', 'accepted') THEN
        row_number() OVER (ORDER BY status NOT IN ('candidate', 'accepted'), score DESC, freq DESC, group_id)
    END,
    score, freq, doc_freq, standalone_freq, first_seen, last_seen,
    length(term) - length(replace(term, ' ', '')) + 1, wikipedia_title, status, note,
    if(2 * typed_uses > uses, type, NULL)
FROM judged;
