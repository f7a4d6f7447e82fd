SELECT outlet, count(*) AS n_documents, sum(n_words)::BIGINT AS n_words, min(published) AS first_day, max(published) AS last_day
FROM documents
WHERE $chosen AND outlet IS NOT NULL
GROUP BY outlet
ORDER BY n_documents DESC, outlet
LIMIT $top;
