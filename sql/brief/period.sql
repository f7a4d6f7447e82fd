-- Count the documents that some runs brought, and find the period, of thirty days at most, that most of them date from.
-- A first run brings the whole past, so its period covers the latest twentieth of the documents, and at least a week.

WITH own AS MATERIALIZED (
    SELECT published, run_id FROM documents JOIN document_arrivals USING (corpus, doc_id)
    WHERE corpus = $corpus AND run_id <= $last_run
),
brought AS (
    SELECT
        count(*) AS documents,
        greatest(quantile_disc(published, 0.999) - 29, CASE
            WHEN EXISTS (FROM own WHERE run_id < $first_run) THEN quantile_disc(published, 0.05)
            ELSE least(quantile_disc(published, 0.999) - 6, quantile_disc(published, 0.95))
        END) AS first_day,
        quantile_disc(published, 0.999) AS last_day
    FROM own
    WHERE run_id >= $first_run
)
SELECT
    *,
    EXISTS (FROM own WHERE published BETWEEN first_day - 365 AND first_day - 1) AS has_baseline,
    (SELECT max(run_id) FROM own) AS last_productive_run
FROM brought;
