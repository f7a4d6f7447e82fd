-- List the outlets and sources that brought documents in earlier refreshes and have stopped.
--
-- Only refreshes that brought some documents are counted. An outlet or a source is listed once its gap is so long that
-- chance would give it less than one time in ten. So one that came in nearly every refresh is listed after a single
-- miss, and one that came only occasionally is listed later.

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
