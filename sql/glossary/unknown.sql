-- List the first few of $concepts that the corpus lacks, each with the most similar concept that it has.

WITH known AS (
    SELECT concept, freq FROM concept_stats WHERE corpus = $corpus
),
unknown AS (
    SELECT typed, count(*) OVER () AS total
    FROM (SELECT DISTINCT unnest($concepts::VARCHAR[]) AS typed) ANTI JOIN known ON concept = typed
    ORDER BY typed
    LIMIT 5
)
SELECT typed, total, arg_max(concept, (jaro_winkler_similarity(lower(concept), lower(typed)), freq, concept)) AS nearest
FROM unknown LEFT JOIN known ON true
GROUP BY ALL
ORDER BY typed;
