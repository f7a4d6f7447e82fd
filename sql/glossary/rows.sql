-- For each of the spellings in $typed, find its term, with the key and the spellings that a glossary's row would have.

WITH own AS (
    SELECT typed, min((wording <> internal.wording(typed), -freq, group_id))[3] AS group_id
    FROM (SELECT unnest($typed::VARCHAR[]) AS typed)
    JOIN (SELECT unnest([spelling, term]) AS wording, freq, group_id FROM variants WHERE corpus = $corpus)
        ON lower(replace(wording, '’', '''')) = lower(internal.wording(typed))
    GROUP BY typed
)
SELECT typed, any_value(term) AS term, any_value(language || ':' || concept) AS key, list(spelling) AS spellings
FROM own JOIN variants USING (group_id) JOIN concepts ON concepts.concept_id = group_id
WHERE corpus = $corpus
GROUP BY typed;
