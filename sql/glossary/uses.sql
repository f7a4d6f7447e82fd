-- Select up to five one-word uses of each of the groups in $ids, each with the text around it and its place in that text.

WITH some_uses AS (
    SELECT group_id, doc_id, start_char, end_char, greatest(start_char - 60, sentence_start) AS first_char, least(end_char + 60, sentence_end) AS last_char
    FROM mentions
    WHERE corpus = $corpus AND group_id IN (SELECT unnest($ids::BIGINT[])) AND NOT contains(surface, ' ')
    QUALIFY row_number() OVER (PARTITION BY group_id ORDER BY hash(doc_id, start_char), doc_id, start_char) <= 5
)
SELECT group_id, substr(text, first_char + 1, last_char - first_char) AS passage, start_char - first_char AS start, end_char - first_char AS end
FROM some_uses JOIN documents USING (doc_id)
WHERE corpus = $corpus
ORDER BY group_id, doc_id, start_char;
