-- Select the best example sentences for each of $ids, in the shape that the macro `sentences` returns.

SELECT
    id, best.published, outlet, best.title, CASE WHEN length(best.url) <= 400 THEN best.url END AS url, doc_id,
    CASE WHEN length(sentence) > 400 THEN left(sentence, 399) || '…' ELSE sentence END AS sentence, 0 AS sentence_start,
    [{start_char: mention_start, end_char: mention_start + length(mention)}] AS places, NULL AS other_places
FROM (
    FROM internal.best_sentences($corpus, $ids::BIGINT[], 3, 'entity', NULL, NULL, NULL)
    UNION ALL
    FROM internal.best_sentences($corpus, $ids::BIGINT[], 3, 'term', NULL, NULL, NULL)
) AS best JOIN documents USING (doc_id)
WHERE corpus = $corpus
ORDER BY id, position;
