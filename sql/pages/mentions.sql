SELECT
    start_char, end_char, sentence_start, sentence_end, surface, coalesce(name, term) AS name, coalesce(entities.type, mentions.type) AS type,
    label, mentions.score, is_boilerplate, mentions.group_id, mentions.entity_id
FROM mentions
JOIN terms USING (corpus, group_id)
LEFT JOIN entities ON entities.corpus = $corpus AND entities.entity_id = mentions.entity_id
WHERE mentions.corpus = $corpus AND doc_id = $doc_id AND end_char > $start AND start_char < $end
    AND ($type IS NULL OR coalesce(entities.type, mentions.type) = $type)
ORDER BY start_char, end_char DESC, label;
