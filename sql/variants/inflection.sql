-- Pair each family of plurals with the family of its singular.
--
-- Reads: written, endings, false_plurals, names_a_kind.
-- Leaves: families, plurals.

CREATE OR REPLACE TEMP TABLE families AS
SELECT
    family,
    sum(freq)::BIGINT AS freq,
    coalesce(sum(if(is_capitalised, freq_where_case_tells, 0)) / nullif(sum(freq_where_case_tells), 0), 0) AS capitalised
FROM written
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE plurals AS
WITH guesses AS (
    SELECT family, left(closed, -length(plural)) || singular AS closed
    FROM written JOIN endings ON right(closed, 1) = right(plural, 1)
    WHERE ends_with(closed, plural)
        AND NOT ends_with(closed, 'ss')
        AND split_part(bare, ' ', -1) NOT IN (FROM false_plurals)
    UNION ALL
    -- Some phrases have the plural ending on an earlier word, as "secretaries of state" and "attorneys general" do.
    SELECT family, replace(regexp_replace(regexp_replace(bare, 'ies (of )', 'y \1'), 's (of |general$)', '\1'), ' ', '')
    FROM written
    WHERE getvariable('language') = 'en' AND (contains(bare, 's of ') OR ends_with(bare, 's general'))
),
pairs AS MATERIALIZED (
    SELECT DISTINCT ON (guesses.family)
        guesses.family,
        written.family AS singular_family,
        -- "Windows" is also a name if it is capitalised far more often than "window" is.
        plural.capitalised >= 0.05 AND plural.capitalised > 4 * singular.capitalised AS is_also_a_name
    FROM guesses
    JOIN written USING (closed)
    JOIN families AS plural ON plural.family = guesses.family
    JOIN families AS singular ON singular.family = written.family
    WHERE guesses.family <> written.family AND CASE
        WHEN closed <> lower(closed) THEN true  -- An acronym has a plural, as in "TVs".
        WHEN length(closed) < 3 THEN false
        WHEN least(singular.capitalised, plural.capitalised) > 0.9 THEN names_a_kind(bare)  -- "Roberts" is no plural.
        WHEN singular.capitalised > 0.75 THEN plural.capitalised > 0.25  -- "bushes" is not the plural of "Bush".
        ELSE true
    END
    ORDER BY singular.freq DESC, closed, singular_family
)
FROM pairs WHERE singular_family NOT IN (SELECT family FROM pairs);
