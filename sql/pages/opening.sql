-- Of the newest documents, those whose first sentences have the most nesting and the least furniture.

WITH newest AS (
    SELECT doc_id FROM documents WHERE $chosen ORDER BY published DESC NULLS LAST, doc_id LIMIT 30
),
marked AS (
    SELECT
        doc_id, max(sentence_end) AS n_characters,
        sum(level - 1) + count(DISTINCT type) * 3 - 10 * sum(is_boilerplate::INTEGER) AS richness,
        list({
            start_char: start_char, end_char: end_char, name: surface, type: type, label: label, score: score,
            group_id: group_id, entity_id: entity_id
        }) AS mentions
    FROM mentions
    WHERE corpus = $corpus AND doc_id IN (FROM newest) AND sentence_end <= $size
    GROUP BY doc_id
    ORDER BY richness DESC, doc_id
    LIMIT $top
)
SELECT left(title, 200) AS title, published, outlet, left(text, n_characters) AS text, url, doc_id, mentions
FROM documents JOIN marked USING (doc_id)
WHERE corpus = $corpus
ORDER BY richness DESC, doc_id;
