-- List the accepted terms whose own normal form is not in the corpus, and say whether one of their variants is.

WITH forms AS (
    SELECT concept AS reviewed, unnest([concept] || variants) AS concept FROM reviews WHERE corpus = $corpus AND decision = 'accepted'
)
SELECT reviewed AS concept, count(concept_id) > 0 AS has_variant
FROM forms LEFT JOIN (SELECT concept, concept_id FROM concept_stats WHERE corpus = $corpus) USING (concept)
GROUP BY reviewed
HAVING count(concept_id) FILTER (forms.concept = reviewed) = 0;
