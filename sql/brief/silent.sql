-- The outlets and sources that used to bring documents, and have stopped.
--
-- Only refreshes that brought something count. One that came in most of them is missed at once, and
-- one that came now and then only after a gap that chance would give less than one time in ten.

WITH arrived AS MATERIALIZED (
    SELECT doc_id, run_id, dense_rank() OVER (ORDER BY run_id) AS refresh
    FROM document_arrivals
    WHERE corpus = $corpus AND run_id <= $last_run
),
origins AS (
    SELECT 'outlet' AS kind, outlet AS name, doc_id FROM documents WHERE corpus = $corpus AND outlet IS NOT NULL
    UNION ALL
    SELECT 'source', source, doc_id FROM records WHERE corpus = $corpus AND status = 'kept'
),
habits AS (
    SELECT
        kind, name, max(run_id) AS last_run, count(DISTINCT refresh) AS times,
        times / (max(refresh) - min(refresh) + 1) AS rate,
        (SELECT max(refresh) FROM arrived) - max(refresh) AS missed
    FROM origins JOIN arrived USING (doc_id)
    GROUP BY kind, name
)
SELECT kind, name, last_run, missed AS refreshes_missed
FROM habits
WHERE times >= 3 AND missed BETWEEN 1 AND 30 AND pow(1 - rate, missed) < 0.1
ORDER BY missed, times DESC, kind, name;
