WITH listed AS (
    SELECT corpus, doc_id, row_number() OVER (ORDER BY published DESC NULLS LAST, title, doc_id) AS position
    FROM documents
    WHERE $chosen
    ORDER BY position
    LIMIT $top
)
SELECT coalesce(title, left(text, 80) || '…') AS title, published, outlet, n_words, url, doc_id
FROM documents JOIN listed USING (corpus, doc_id)
ORDER BY position;
