-- Load one corpus's entities, and note which of its terms are names, pieces of names, or titles such as "President".
--
-- Reads: entity_links, entity_ids, entity_edits, term_edits, members, groups, name_roles, forms, titles, wanted_mentions,
--   mentions, is_ours.
-- Leaves: spelled; rows in entities, entity_spellings, entity_arrivals and group_roles.

CREATE OR REPLACE TEMP TABLE spelled AS
SELECT
    entity_id, concept_id, name_id AS group_id, spelling, type, sum(uses) AS uses, sum(outer_uses) AS outer_uses,
    sum(uses) FILTER (is_full) AS full_uses, min(published) AS first_seen, max(published) AS last_seen
FROM entity_links JOIN wanted_mentions USING (doc_id) JOIN groups USING (concept_id)
GROUP BY ALL;

DELETE FROM entity_spellings WHERE corpus = getvariable('corpus');
INSERT INTO entity_spellings
SELECT getvariable('corpus'), entity_id, spelling, arg_max(group_id, (uses, group_id)), sum(uses) FROM spelled GROUP BY entity_id, spelling;

DELETE FROM entities WHERE corpus = getvariable('corpus');
INSERT INTO entities BY NAME
WITH described AS MATERIALIZED (
    SELECT
        entity_id, sum(uses) AS freq, min(first_seen) AS first_seen, max(last_seen) AS last_seen,
        4 * sum(outer_uses) < sum(uses) AS is_mostly_inside,
        -- Choose the spelling that names the entity. Spellings in capitals count for less, because datelines and photo
        -- credits are written that way. An acronym wins only if the name is hardly ever spelled out.
        unnest(min({
            rarity: -CASE WHEN spelling = upper(spelling) THEN coalesce(full_uses / 4, uses / 100) ELSE coalesce(full_uses, 0) END,
            fewness: -uses,
            spelling: spelling, concept_id: concept_id, group_id: group_id
        }))
    FROM spelled
    GROUP BY entity_id
),
typed AS (
    SELECT entity_id, min((-uses, type))[2] AS type
    FROM (SELECT entity_id, type, sum(uses) AS uses FROM spelled GROUP BY ALL)
    GROUP BY ALL
),
counted AS (
    SELECT entity_id, count(*) AS doc_freq, sum(body_freq) AS body_freq, count(*) FILTER (body_freq > 0) AS body_doc_freq
    FROM (
        SELECT entity_id, doc_id, count(DISTINCT start_char) FILTER (NOT is_boilerplate) AS body_freq
        FROM mentions
        WHERE entity_id IS NOT NULL AND is_ours(corpus, model)
        GROUP BY ALL
    )
    GROUP BY entity_id
),
-- A Wikipedia title with no qualifier in brackets is taken as the name's main page. The exception is a name with
-- several qualified titles and no "(disambiguation)" page, whose plain page probably only lists the others.
titled AS (
    SELECT entity_id, min((title <> spelling, coalesce(target, title))) FILTER (title NOT LIKE '%)')[2] AS title
    FROM titles JOIN (FROM described JOIN forms USING (concept_id)) USING (title_key)
    GROUP BY entity_id
    HAVING count(DISTINCT title) FILTER (title LIKE '%)') < 2 OR bool_or(title LIKE '%(disambiguation)')
),
-- The plural of a surname, as in "the Quills", stands for a family and not for one person.
families AS (
    SELECT DISTINCT spelling || 's' AS spelling FROM spelled WHERE type = 'person' AND full_uses IS NULL
)
SELECT
    getvariable('corpus') AS corpus, entity_id, coalesce(entity_edits.name, spelling) AS name,
    coalesce(entity_edits.type, typed.type) AS type,
    freq, doc_freq, first_seen, last_seen, group_id, body_freq, body_doc_freq,
    if(typed.type = 'person' AND NOT contains(spelling, ' ') OR title LIKE '%(disambiguation)', NULL, title) AS wikipedia_title,
    entity_edits.entity_id IS NULL AND (
        is_mostly_inside OR is_unresolved IS true OR typed.type = 'person' AND spelling IN (FROM families)
    ) AS is_fragment
FROM described JOIN typed USING (entity_id) JOIN counted USING (entity_id)
LEFT JOIN titled USING (entity_id) LEFT JOIN entity_ids USING (entity_id) LEFT JOIN entity_edits USING (entity_id);

DELETE FROM internal.entity_arrivals WHERE corpus = getvariable('corpus');
INSERT INTO internal.entity_arrivals SELECT getvariable('corpus'), entity_id, run_id FROM entity_ids;

DELETE FROM internal.group_roles WHERE corpus = getvariable('corpus');
INSERT INTO internal.group_roles
WITH parts AS (
    SELECT
        members.group_id, part_id, sum(freq) AS freq, coalesce(sum(name_freq), 0) AS name_freq,
        coalesce(sum(fragment_freq), 0) AS fragment_freq, coalesce(sum(title_freq), 0) AS title_freq
    FROM (SELECT group_id, part_id, concept_id, sum(freq) AS freq FROM members GROUP BY ALL) AS members
    LEFT JOIN (FROM name_roles JOIN groups USING (concept_id)) AS roles
        ON (roles.concept_id, name_id) = (members.concept_id, members.group_id)
    GROUP BY members.group_id, part_id
),
-- A name that a user has merged with a plain term counts as that term.
roles AS (
    SELECT group_id, CASE
        WHEN bool_and(name_freq > 0 AND name_freq >= 0.7 * (freq - fragment_freq)) THEN 'name'
        WHEN sum(freq) < 3 THEN NULL
        WHEN sum(title_freq) >= 0.35 * sum(freq) THEN 'title'
        WHEN sum(fragment_freq + title_freq) >= 0.6 * sum(freq) THEN 'fragment'
    END AS role
    FROM parts
    GROUP BY group_id
),
usual AS (
    SELECT group_id, arg_max(entity_id, (uses, entity_id)) AS entity_id
    FROM (SELECT group_id, entity_id, sum(uses) AS uses FROM spelled GROUP BY ALL)
    GROUP BY group_id
)
SELECT
    getvariable('corpus'), roles.group_id,
    CASE
        WHEN role IS DISTINCT FROM 'name' THEN role
        WHEN entities.entity_id IS NULL OR is_fragment THEN 'fragment'
        WHEN entities.group_id <> roles.group_id THEN 'short form'
    END,
    if(role = 'name', entities.entity_id, NULL),
    term_edits.type
FROM roles
LEFT JOIN usual USING (group_id)
LEFT JOIN (FROM entities WHERE corpus = getvariable('corpus')) AS entities USING (entity_id)
LEFT JOIN term_edits ON term_edits.group_id = roles.group_id
WHERE role IS NOT NULL OR term_edits.type IS NOT NULL;
