-- Pair each family with that of its dictionary form, in the languages whose forms have a `base`.
--
-- Reads: written, forms, families.
-- Leaves: plurals, with more rows.

INSERT INTO plurals
WITH based AS (
    -- A family has "windpark" and "wind park", so its commonest spelling decides, and spaces don't count.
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
