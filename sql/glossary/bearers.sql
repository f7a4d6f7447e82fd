-- The entities that have the spelling or the name $name, and every spelling of its term and of those.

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
