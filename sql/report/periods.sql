-- The periods of a corpus's charts: the latest 160, in the finest unit that suits most of its dates.

WITH dated AS (
    SELECT published FROM documents WHERE corpus = $corpus AND published IS NOT NULL
),
scale AS (
    SELECT
        quantile_disc(published, 0.99) - quantile_disc(published, 0.01) AS days,
        CASE WHEN days <= 31 THEN 'day' WHEN days <= 120 THEN 'week' WHEN days <= 13 * 365 THEN 'month' ELSE 'year' END AS unit,
        date_trunc(unit, quantile_disc(published, 0.99))::DATE AS latest
    FROM dated
),
periods AS (
    SELECT
        unit,
        date_trunc(unit, published)::DATE AS start,
        count(*) AS n_documents,
        max(published) AS last,
        date_diff(unit, any_value(latest), min(date_trunc(unit, published)::DATE)) AS slot
    FROM dated, scale
    GROUP BY unit, start
)
SELECT *, coalesce(start - lag(last) OVER (ORDER BY start) <= 365, false) AS has_baseline
FROM periods
-- A stray date, such as 1970 or 2099, must not squeeze the rest of the chart.
WHERE slot BETWEEN -160 AND 12
ORDER BY start;
