-- Correct entity_id in the mentions that stay, since the entity that a name stands for depends on the whole corpus.
--
-- Reads: entity_links, is_ours.
-- Leaves: changed rows in mentions.

UPDATE mentions
SET entity_id = entity_links.entity_id
FROM entity_links
WHERE mentions.entity_id IS NOT NULL AND is_ours(corpus, model)
    AND (mentions.doc_id, mentions.concept_id) = (entity_links.doc_id, entity_links.concept_id)
    AND mentions.type = entity_links.type AND mentions.entity_id <> entity_links.entity_id;
