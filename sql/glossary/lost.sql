-- The accepted terms that the corpus now has in no spelling.

WITH forms AS (
    SELECT concept AS reviewed, unnest([concept] || variants) AS concept FROM reviews WHERE corpus = $corpus AND decision = 'accepted'
)
SELECT reviewed AS concept
FROM forms LEFT JOIN (SELECT concept, concept_id FROM concept_stats WHERE corpus = $corpus) USING (concept)
GROUP BY reviewed
HAVING count(concept_id) = 0;
