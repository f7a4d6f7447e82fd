-- Link each document's names to entities, and join those that Wikipedia's redirects show to be one.
--
-- Reads: name_links, entity_ids, aliases.
-- Leaves: redirected, entity_links.

CREATE OR REPLACE TEMP TABLE redirected AS
WITH titled AS MATERIALIZED (
    SELECT entity_id, upper(spelling[1]) || spelling[2:] AS title, bool_or(type = 'person') AS is_person, sum(uses) AS uses
    FROM name_links
    WHERE is_full AND EXISTS (FROM nerpipe.main.aliases)
    GROUP BY entity_id, title
    QUALIFY 2 * sum(uses) > sum(sum(uses)) OVER (PARTITION BY entity_id)
),
sources AS MATERIALIZED (
    SELECT entity_id, is_person, alias, aliases.title FROM nerpipe.main.aliases JOIN titled ON titled.title = alias
),
steps AS MATERIALIZED (
    SELECT source.entity_id, arg_max(target.entity_id, (target.uses, target.entity_id)) AS target_id
    FROM sources AS source JOIN titled AS target USING (title)
    WHERE source.entity_id <> target.entity_id AND source.is_person = target.is_person
        -- Two people are joined only if their names share a word and the first letter, and the redirect
        -- has several words. Wikipedia may redirect a child's name to a parent's page, or a surname to
        -- the best known person who has it.
        AND (NOT source.is_person OR contains(alias, ' ') AND alias[1] = title[1]
            AND list_has_any(string_split(alias, ' '), string_split(title, ' ')))
    GROUP BY source.entity_id
),
joined AS (
    SELECT entity_id, target_id FROM steps WHERE target_id NOT IN (SELECT entity_id FROM steps)
    UNION
    SELECT target_id, target_id FROM steps WHERE target_id NOT IN (SELECT entity_id FROM steps)
)
-- Of the entities that are joined, the one that came into the corpus first keeps its id.
SELECT
    entity_id, entity_id = target_id AS is_target,
    arg_min(entity_id, (run_id, entity_id <> target_id, entity_id)) OVER (PARTITION BY target_id) AS kept_id
FROM joined JOIN entity_ids USING (entity_id);

CREATE OR REPLACE TEMP TABLE entity_links AS
SELECT
    doc_id, concept_id, type, spelling, uses, outer_uses,
    is_full AND is_target IS NOT false AS is_full, coalesce(kept_id, entity_id) AS entity_id
FROM name_links LEFT JOIN redirected USING (entity_id);
