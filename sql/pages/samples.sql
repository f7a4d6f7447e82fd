-- From the newest documents, pick the whole sentences with the most nesting and the most types of name. Each document
-- gives one sentence at most.

WITH newest AS (
    SELECT doc_id FROM documents WHERE $chosen ORDER BY published DESC NULLS LAST, doc_id LIMIT 20
),
marked AS (
    SELECT
        doc_id, sentence_start, sentence_end,
        count(DISTINCT type) + count(*) FILTER (type IS NOT NULL AND NOT is_outermost) + avg(level) + 4 * min(score)
            + least(count(*), 8) / 4 AS richness,
        list({
            start_char: start_char, end_char: end_char, name: surface, type: type, score: score,
            group_id: group_id, entity_id: entity_id
        }) AS mentions
    FROM mentions
    WHERE corpus = $corpus AND doc_id IN (FROM newest) AND sentence_end - sentence_start BETWEEN 20 AND 200
    GROUP BY doc_id, sentence_start, sentence_end
    HAVING NOT bool_or(is_boilerplate) AND max(level) > 1
    ORDER BY richness DESC, doc_id, sentence_start
    LIMIT 30
)
SELECT
    left(title, 200) AS title, published, outlet, substr(text, sentence_start + 1, sentence_end - sentence_start) AS sentence,
    url, doc_id, sentence_start, mentions
FROM documents JOIN marked USING (doc_id)
WHERE corpus = $corpus AND regexp_matches(sentence, '^[\p{Lu}\p{Lo}][^\n]*[.!?。]$')
QUALIFY row_number() OVER (PARTITION BY doc_id ORDER BY richness DESC, sentence_start) = 1
ORDER BY richness DESC, doc_id
LIMIT $top;
