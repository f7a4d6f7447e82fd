-- The openings of three documents that are rich in nesting, with their mentions.

WITH opening AS (
    FROM mentions WHERE corpus = $corpus AND sentence_start < 400 AND end_char <= 1200
),
chosen AS (
    SELECT doc_id, least(max(sentence_end), 1200) AS n_chars, sum(level - 1) - 10 * sum(is_boilerplate::INTEGER) AS richness
    FROM opening
    GROUP BY ALL
    ORDER BY richness DESC, doc_id
    LIMIT 3
),
marked AS (
    SELECT doc_id, n_chars, richness, list(
        {start: start_char, "end": end_char, label: label, score: score, id: group_id::VARCHAR}
        ORDER BY end_char - start_char, start_char, label
    ) AS mentions
    FROM opening JOIN chosen USING (doc_id)
    GROUP BY ALL
)
SELECT left(title, 200) AS title, url, published, left(text, n_chars) AS text, length(text) > n_chars AS is_cut, mentions
FROM documents JOIN marked USING (doc_id)
WHERE corpus = $corpus
ORDER BY richness DESC, doc_id;
