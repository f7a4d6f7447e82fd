-- Select the facts that every page needs about its corpus.

WITH dated AS (
    SELECT
        count(published) AS n_dated, min(published) AS first_day, max(published) AS last_day,
        quantile_disc(published, 0.01) AS early, quantile_disc(published, 0.5) AS middle,
        quantile_disc(published, 0.98) AS late, quantile_disc(published, 0.999) AS latest
    FROM documents
    WHERE corpus = $corpus
),
-- Find the range of dates that charts draw. It leaves out stray dates, which lie far outside most of the others.
drawn AS (
    SELECT min(published) AS first_drawn, max(published) AS last_drawn, max(published) FILTER (published <= latest + 31) AS last_recent
    FROM documents, (SELECT early, late, latest, greatest((late - early) // 4, 366)::INTEGER AS margin FROM dated)
    WHERE corpus = $corpus AND published BETWEEN early - margin AND late + margin
)
SELECT
    corpus AS name, language, model, names_model, n_documents, n_words, n_dated, first_day, last_day, first_drawn, last_drawn,
    -- The recent period is the last 30 days, adjusted to hold at least a fiftieth of the documents and at most half.
    least(greatest(middle + 1, least(last_recent - 29, late)), last_recent) AS first_recent, last_recent,
    (
        SELECT coalesce(list(outlet ORDER BY size DESC, outlet), [])
        FROM (SELECT outlet, count(*) AS size FROM documents WHERE corpus = $corpus AND outlet IS NOT NULL GROUP BY outlet)
    ) AS outlets,
    (SELECT coalesce(list(DISTINCT type), []) FROM entities WHERE corpus = $corpus) AS types
FROM corpora, dated, drawn
WHERE corpus = $corpus;
