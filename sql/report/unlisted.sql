SELECT status, count(*) AS n_terms, list({term: term, freq: freq} ORDER BY freq DESC, term)[:20] AS terms
FROM terms
WHERE corpus = $corpus AND rank IS NULL
GROUP BY ALL
ORDER BY status;
