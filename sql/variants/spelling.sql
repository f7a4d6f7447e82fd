-- Put into one family the spellings that differ only in case, possessives, hyphens, spaces and dots.
--
-- Reads: spellings, forms, has_capital.
-- Leaves: written.

CREATE OR REPLACE TEMP TABLE written AS
WITH described AS (
    SELECT
        concept_id, concept, spelling, freq, standalone_freq, mid_sentence_freq,
        CASE WHEN spelling = lower(spelling) THEN false ELSE has_capital(spelling) END AS is_capitalised,
        CASE WHEN contains(concept, '''') THEN regexp_replace(concept, '''s?( |$)', '\1', 'g') ELSE concept END AS bare
    FROM spellings JOIN forms USING (concept_id)
)
SELECT
    *,
    contains(bare, ' ') OR contains(bare, '-') AS has_parts,
    regexp_matches(bare, '\d') AS has_digit,
    -- A separator between two digits is kept, because "9-11" is not "911".
    CASE
        WHEN has_digit THEN regexp_replace(bare, '(\D)[ .-]+|[ .-]+(\D)', '\1\2', 'g')
        ELSE replace(replace(replace(bare, ' ', ''), '-', ''), '.', '')
    END AS closed,
    -- Any word has a capital at the start of a sentence, so those uses say nothing about its usual case.
    CASE
        WHEN is_capitalised AND NOT has_parts AND concept = lower(concept) THEN mid_sentence_freq
        ELSE freq
    END AS freq_where_case_tells
FROM described;

CREATE OR REPLACE TEMP TABLE written AS
WITH alike AS (
    SELECT
        lower(closed) AS folded,
        sum(if(contains(bare, ' '), if(is_capitalised, freq, -freq), 0)) > 0 AS is_spaced_name,
        bool_and(is_capitalised) AND bool_or(concept = lower(concept) AND freq_where_case_tells > 0) AS is_only_a_name
    FROM written
    GROUP BY ALL
    HAVING min(concept_id) <> max(concept_id)
)
SELECT
    written.* EXCLUDE (mid_sentence_freq, has_parts, has_digit),
    hash(CASE
        WHEN has_digit THEN lower(closed)
        WHEN has_parts AND length(closed) < 5 THEN replace(bare, '-', ' ')  -- "co-op" is not "coop".
        WHEN has_parts THEN lower(closed)
        WHEN is_spaced_name THEN ' ' || closed  -- "Whitehouse" is not the "White House".
        WHEN is_only_a_name AND length(closed) > 3 THEN lower(closed)  -- "NATO" is the same name as "Nato".
        ELSE closed  -- "AIDS" is not "aids".
    END) AS family
FROM written LEFT JOIN alike ON folded = lower(closed);
