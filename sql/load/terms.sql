-- One corpus's groups of variants, counted, ranked and marked with its reviews.
--
-- Reads: variants, concept_stats, concepts, mentions, documents, reviews, arrived.
-- Leaves: parts; rows in terms and arrivals.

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
        group_id,
        count(*) AS doc_freq,
        sum(boilerplate) / sum(mentions) AS boilerplate_share,
        avg((boilerplate = mentions)::INTEGER) AS boilerplate_documents,
        sum(mentions) AS uses,
        min(published) AS first_seen,
        max(published) AS last_seen
    FROM (
        SELECT group_id, doc_id, count(*) AS mentions, sum(is_boilerplate::INTEGER) AS boilerplate
        FROM mentions
        WHERE corpus = getvariable('corpus')
        GROUP BY ALL
    ) JOIN (FROM documents WHERE corpus = getvariable('corpus')) USING (doc_id)
    GROUP BY ALL
),
typed AS (
    SELECT group_id, min((-uses, type))[2] AS type, sum(uses) AS typed_uses
    FROM (
        SELECT group_id, type, count(*) AS uses
        FROM mentions
        WHERE corpus = getvariable('corpus') AND type IS NOT NULL
        GROUP BY ALL
    )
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

INSERT INTO arrivals SELECT getvariable('corpus'), concept_id, run_id FROM arrived;
