SELECT
    count(*) AS n_documents, coalesce(sum(n_words), 0)::BIGINT AS n_words, count(DISTINCT outlet) AS n_outlets,
    min(published) AS first_day, max(published) AS last_day,
    (SELECT count(*) FROM rejects WHERE corpus = $corpus) AS n_rejects
FROM documents
WHERE $chosen;
