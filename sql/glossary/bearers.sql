-- Describe the "bearers" of $name, which are the entities that have it as their name or as a spelling. The one row has
-- their types, every spelling of them and of $name's term, and whether $name is an entity's own name.

WITH bearers AS (
    SELECT entity_id, name, type
    FROM entities
    WHERE corpus = $corpus AND (name = $name OR entity_id IN (
        SELECT entity_id FROM entity_spellings WHERE corpus = $corpus AND lower(spelling) = lower($name)
    ))
)
SELECT
    (SELECT coalesce(list(DISTINCT type), []) FROM bearers) AS types,
    (SELECT coalesce(list(DISTINCT lower(spelling)), []) FROM (
        SELECT spelling FROM entity_spellings WHERE corpus = $corpus AND entity_id IN (SELECT entity_id FROM bearers)
        UNION ALL
        SELECT spelling FROM variants WHERE corpus = $corpus AND group_id IN (
            SELECT group_id FROM variants WHERE corpus = $corpus AND $name IN (spelling, term)
        )
    )) AS spellings,
    EXISTS (FROM bearers WHERE name = $name) AS is_an_entitys_name;
