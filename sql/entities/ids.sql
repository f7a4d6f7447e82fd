-- Give each entity its id. Where several earlier entities have become one, it takes the id of the one with most documents.
--
-- Reads: resolved (which it drops), roots (likewise), known_entities.
-- Leaves: entity_ids, name_links.

CREATE OR REPLACE TEMP TABLE entity_ids AS
WITH present AS MATERIALIZED (
    SELECT root, count(*) AS documents, min(run_id) AS run_id, bool_and(is_unresolved) AS is_unresolved FROM resolved GROUP BY root
),
-- Match each earlier entity to a present one, either by its own key or by the key that its own has since been joined to.
heirs AS (
    SELECT coalesce(roots.root, known.root) AS root, entity_id, known.documents, known.run_id
    FROM known_entities AS known LEFT JOIN roots ON roots.key = known.root
    WHERE roots.root IS NULL OR NOT is_unresolved
),
inherited AS MATERIALIZED (
    SELECT root, arg_max(entity_id, (heirs.documents, entity_id)) AS entity_id, min(heirs.run_id) AS run_id
    FROM heirs SEMI JOIN present USING (root)
    GROUP BY root
)
SELECT
    root,
    coalesce(
        inherited.entity_id,
        -- A name that has left its entity gets a new id, because the entity keeps the old one.
        if(root IN (SELECT entity_id FROM inherited), (hash(root) >> 1)::BIGINT, root)
    ) AS entity_id,
    least(present.run_id, inherited.run_id) AS run_id,
    documents,
    is_unresolved
FROM present LEFT JOIN inherited USING (root);

CREATE OR REPLACE TEMP TABLE name_links AS
SELECT doc_id, concept_id, type, spelling, uses, outer_uses, is_full, entity_id
FROM resolved JOIN entity_ids USING (root);

DROP TABLE resolved;
DROP TABLE roots;
