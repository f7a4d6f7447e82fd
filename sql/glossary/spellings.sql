-- For each of the names in $typed, find how the corpus spells it. Case is ignored, but an exact match is preferred.

SELECT typed, min((spelling <> internal.wording(typed), -freq, spelling))[3] AS spelling
FROM (SELECT unnest($typed::VARCHAR[]) AS typed)
JOIN variants ON lower(replace(spelling, '’', '''')) = lower(internal.wording(typed))
WHERE corpus = $corpus
GROUP BY typed;
