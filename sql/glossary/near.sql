-- For each of $concepts that the corpus lacks, list the corpus's concepts that are spelled much like it.

WITH known AS (
    SELECT concept, left(regexp_replace(lower(concept), '[ -]', '', 'g'), 4) AS beginning FROM concept_stats WHERE corpus = $corpus
),
unknown AS (
    SELECT typed, left(regexp_replace(lower(typed), '[ -]', '', 'g'), 4) AS beginning
    FROM (SELECT DISTINCT unnest($concepts::VARCHAR[]) AS typed) ANTI JOIN known ON concept = typed
)
SELECT typed, concept
FROM unknown JOIN known USING (beginning)
WHERE jaro_winkler_similarity(concept, typed) > 0.85
ORDER BY typed, concept;
