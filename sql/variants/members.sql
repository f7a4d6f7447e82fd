-- Make one row for each spelling, with its group and the spelling through which it joined that group.
--
-- Reads: written (which it drops), plurals.
-- Leaves: members.

CREATE OR REPLACE TEMP TABLE placed AS
SELECT
    written.*,
    singular_family IS NOT NULL AND NOT (is_also_a_name AND is_capitalised) AS is_plural,
    if(is_plural, singular_family, family) AS root
FROM written LEFT JOIN plurals USING (family);

CREATE OR REPLACE TEMP TABLE members AS
WITH heads AS MATERIALIZED (
    SELECT
        root, family, is_plural,
        sum(freq) AS freq,
        sum(if(is_capitalised, freq_where_case_tells, -freq_where_case_tells)) > 0 AS is_name,
        min({is_possessive: bare <> concept, rarity: -freq_where_case_tells, has_upper: spelling <> lower(spelling),
            spelling: spelling, id: concept_id}) AS head
    FROM placed
    GROUP BY ALL
),
-- A term is named in the singular, unless the singular is rare, as with "human rights". Outside English, a single word
-- is always named in the singular. So is every German term, because its commonest form may be a dative.
renamed AS (
    SELECT root, min((-plural.freq, if(is_usual, plural.head.spelling, lower(singular.head.spelling))))[2] AS term
    FROM heads AS plural JOIN heads AS singular USING (root), LATERAL (
        SELECT plural.freq > 4 * singular.freq AND CASE getvariable('language')
            WHEN 'en' THEN true WHEN 'de' THEN false ELSE contains(plural.head.spelling, ' ')
        END AS is_usual
    )
    WHERE plural.is_plural AND NOT singular.is_plural AND (
        is_usual
        -- If the singular occurs only at the start of sentences, the plural shows whether it should be in lower case.
        OR getvariable('language') NOT IN ('en', 'de') AND singular.head.rarity = 0 AND NOT plural.head.has_upper
    )
    GROUP BY ALL
)
SELECT
    singular.head.id AS group_id,
    coalesce(renamed.term, singular.head.spelling) AS term,
    concept_id, spelling, placed.freq, standalone_freq, is_capitalised, singular.is_name,
    freq_where_case_tells,
    CASE
        WHEN spelling <> own.head.spelling THEN own.head.spelling
        WHEN placed.is_plural THEN singular.head.spelling
    END AS joined_to,
    CASE
        WHEN spelling = own.head.spelling THEN if(placed.is_plural, 'inflection', NULL)
        WHEN lower(spelling) = lower(own.head.spelling) THEN 'case'
        WHEN (bare <> concept) <> own.head.is_possessive THEN 'possessive'
        ELSE 'punctuation'
    END AS reason,
    NULL::VARCHAR AS evidence
FROM placed
JOIN heads AS own USING (root, family)
JOIN heads AS singular ON singular.family = placed.root AND NOT singular.is_plural
LEFT JOIN renamed ON renamed.root = placed.root;

DROP TABLE written;
DROP TABLE placed;
