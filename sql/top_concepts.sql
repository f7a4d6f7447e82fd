-- List a corpus's leading multiword terms, each with the concepts that are nested in it.

WITH top AS (
    SELECT terms.*, concept_id, variants.freq AS spelling_freq
    FROM terms JOIN variants USING (corpus, group_id)
    WHERE corpus = $corpus AND n_words > 1 AND rank IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY group_id ORDER BY spelling <> terms.term, variants.freq DESC, spelling) = 1
    ORDER BY rank
    LIMIT $count
),
inside AS (
    SELECT
        group_id,
        string_agg(part.display, ' | ' ORDER BY -part.n_words, strpos(lower(term), lower(part.display))) AS parts
    FROM concept_nesting AS nesting
    JOIN top ON top.concept_id = outer_id
    JOIN concepts AS part ON part.concept_id = inner_id
    WHERE nesting.corpus = $corpus AND 2 * nesting.freq >= spelling_freq
    GROUP BY ALL
)
SELECT term AS concept, freq, doc_freq AS documents, coalesce(parts, '') AS nested_in_it
FROM top LEFT JOIN inside USING (group_id)
ORDER BY rank;
