-- A corpus's leading multiword concepts, each with the concepts nested in it.

WITH top AS (
    SELECT concept_id, display, freq, doc_freq, c_value
    FROM concept_stats JOIN concepts USING (concept_id)
    WHERE corpus = $corpus AND n_words > 1
    ORDER BY c_value DESC, display
    LIMIT $count
),
inside AS (
    SELECT
        outer_id AS concept_id,
        string_agg(part.display, ' | ' ORDER BY -part.n_words, strpos(lower(top.display), lower(part.display))) AS parts
    FROM concept_nesting AS nesting
    JOIN top ON top.concept_id = outer_id
    JOIN concepts AS part ON part.concept_id = inner_id
    WHERE corpus = $corpus AND 2 * nesting.freq >= top.freq
    GROUP BY ALL
)
SELECT display AS concept, freq, doc_freq AS documents, coalesce(parts, '') AS nested_in_it
FROM top LEFT JOIN inside USING (concept_id)
ORDER BY c_value DESC, display;
