-- Build one corpus's terms: count and rank its groups of variants, and apply its reviews to them.
--
-- Reads: variants, concept_stats, concepts, reviews, mentions, documents, habits, internal.group_counts,
--   internal.group_types, internal.group_roles, internal.dates, internal.written_as_names.
-- Leaves: parts; rows in terms.

-- A "part" is what one group has of one concept. A concept has two parts if its capitalised spellings are a name, as
-- with "Windows" and "windows", and otherwise it has one.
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
        -- The rarer part of a concept gets only its share of the concept's score.
        max(if(2 * freq >= concept_freq, termhood, least(termhood, termhood * freq / concept_freq))) AS score,
        arg_min(wikipedia_title, (concept_id <> group_id, -freq, concept_id)) AS wikipedia_title
    FROM parts
    GROUP BY ALL
),
counted AS MATERIALIZED (
    SELECT
        group_id, doc_freq, uses, first_seen, last_seen,
        uses - boilerplate_uses AS body_uses, doc_freq - boilerplate_doc_freq AS body_doc_freq,
        boilerplate_uses / uses AS boilerplate_share,
        2 * boilerplate_doc_freq >= doc_freq OR 2 * boilerplate_uses >= uses AS is_mostly_furniture
    FROM internal.group_counts JOIN (
        SELECT group_id, min(first_seen) AS first_seen, max(last_seen) AS last_seen
        FROM internal.dates
        WHERE result = getvariable('result')
        GROUP BY ALL
    ) USING (group_id)
    WHERE result = getvariable('result')
),
-- A term that many outlets use in their own text is not boilerplate ("furniture"), however often one outlet repeats it.
widespread AS (
    SELECT group_id
    FROM (
        SELECT group_id, outlet, count(DISTINCT doc_id) AS doc_freq
        FROM mentions JOIN documents USING (corpus, doc_id)
        WHERE corpus = getvariable('corpus') AND NOT is_boilerplate
            AND group_id IN (SELECT group_id FROM counted WHERE is_mostly_furniture AND body_doc_freq >= 5)
        GROUP BY ALL
    )
    GROUP BY group_id
    HAVING 2 * max(doc_freq) <= sum(doc_freq)
),
typed AS (
    SELECT group_id, min((-uses, type))[2] AS type, sum(uses) AS typed_uses
    FROM internal.group_types
    WHERE result = getvariable('result')
    GROUP BY ALL
),
-- A term's own review takes precedence, then the stop list, and then the review of a row that listed it as a variant.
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
    -- Where a concept has two parts, a review applies to only one. A review of "windows" itself means the name
    -- "Windows". A review of "window" that lists "windows" as a variant means the plural.
    WHERE corpus = getvariable('corpus') AND (freq = concept_freq OR (concept_id = group_id) = (precedence < 3))
    GROUP BY ALL
),
roles AS (
    SELECT group_id, role, entity_id, type AS given_type FROM internal.group_roles WHERE corpus = getvariable('corpus')
),
-- Frequency lists treat numbers and words in other scripts as rare, so such terms would lead the ranking. Dates get
-- half their score below, and so do terms in other scripts if the corpus is in the Latin script.
script AS (
    SELECT sum(freq) FILTER (regexp_matches(term, '\p{Latin}')) >= 0.9 * sum(freq) AS is_latin FROM grouped
),
judged AS (
    SELECT
        * REPLACE (least(score, score * (1 - boilerplate_share) * if(
            is_house_style OR internal.is_date(term) OR is_latin AND regexp_matches(term, '^[^\p{Latin}\d]+$'), 0.5, 1
        )) AS score),
        coalesce(
            decision,
            if(is_mostly_furniture AND group_id NOT IN (FROM widespread) OR is_end_matter OR is_markup OR is_speaker, 'boilerplate', NULL),
            role, 'candidate'
        ) AS status
    FROM script, grouped JOIN counted USING (group_id)
    LEFT JOIN marked USING (group_id) LEFT JOIN typed USING (group_id) LEFT JOIN roles USING (group_id) LEFT JOIN habits USING (group_id)
),
-- Lists show a full name in place of its short forms, so it gets the best of their scores.
scored AS (
    SELECT * REPLACE (
        if(entity_id IS NOT NULL AND role IS NULL, max(score) OVER (PARTITION BY coalesce(entity_id, group_id)), score) AS score
    )
    FROM judged
)
SELECT
    getvariable('corpus'), group_id, term,
    CASE WHEN status IN ('candidate', 'accepted') THEN
        row_number() OVER (ORDER BY status NOT IN ('candidate', 'accepted'), score DESC, freq DESC, group_id)
    END,
    score, freq, doc_freq, standalone_freq, first_seen, last_seen,
    length(term) - length(replace(term, ' ', '')) + 1, wikipedia_title, status, note,
    coalesce(given_type, if(2 * typed_uses > uses, type, NULL)),
    entity_id, (freq * (body_uses / uses))::BIGINT, body_doc_freq,
    entity_id IS NOT NULL OR group_id IN (SELECT group_id FROM internal.written_as_names WHERE corpus = getvariable('corpus'))
FROM scored;
