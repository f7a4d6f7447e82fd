SELECT spelling, freq, why
FROM ($spellings) LEFT JOIN (
    SELECT internal.wording(spelling) AS spelling, min(coalesce(evidence, reason)) AS why
    FROM variants
    WHERE corpus = $corpus AND group_id = $group_id
    GROUP BY ALL
) USING (spelling)
ORDER BY freq DESC, spelling;
