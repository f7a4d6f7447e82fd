-- Pair each family of spellings with the family of its dictionary form. This applies to the languages for which `forms`
-- gives that form, in the column `base`.
--
-- Reads: written, forms, families.
-- Leaves: plurals, with more rows.

INSERT INTO plurals
WITH based AS (
    -- One family may have both "windpark" and "wind park". Its commonest spelling decides its base, and spaces are ignored.
    SELECT
        family, replace(min((-written.freq, distance, base))[3], ' ', '') AS base, min((-written.freq, distance))[2] AS distance,
        any_value(families.freq) AS freq, any_value(capitalised) AS capitalised
    FROM written JOIN forms USING (concept_id) JOIN families USING (family)
    WHERE base IS NOT NULL
    GROUP BY family
),
heads AS (
    SELECT base, unnest(min({distance: distance, rarity: -freq, head_family: family, head_capitalised: capitalised}))
    FROM based
    GROUP BY base
)
SELECT family, head_family, getvariable('language') <> 'de' AND capitalised >= 0.05 AND capitalised > 4 * head_capitalised
FROM based JOIN heads USING (base)
WHERE family <> head_family;
