-- Without reading the texts, pick the few places that may open an item of a picture gallery or define an acronym.
--
-- Reads: spans.
-- Leaves: openings, neighbours, and a result.

-- The items of a gallery all open alike, as in "Hide Caption 3 of 20", and then go on differently.
CREATE TEMP TABLE openings AS
SELECT text_hash, unnest(places, recursive := true)
FROM (
    SELECT text_hash, list({sentence_start: sentence_start, sentence_end: sentence_end}) AS places
    FROM spans
    WHERE start_char < sentence_start + 8 AND is_outermost AND is_first_label
    GROUP BY text_hash, concept_id, start_char - sentence_start
    HAVING count(*) >= 8
);

-- Find pairs of spans with just room for a space and a bracket between them, as in "heart failure (HF)" or "HF (heart
-- failure)". As in Schwartz and Hearst's algorithm, the long form must start with the short form's first letter, and
-- have its other letters in order.
CREATE TEMP TABLE neighbours AS
WITH short AS MATERIALIZED (
    SELECT text_hash, concept_id, surface, type, start_char, end_char
    FROM spans
    WHERE is_first_label AND end_char - start_char <= 12 AND surface[2:] <> lower(surface[2:])
        AND regexp_full_match(surface, '[^\s\pZ]*\p{Lu}[^\s\pZ]*\p{Lu}[^\s\pZ]*')
),
pairs AS (
    SELECT short, long.concept_id, long.surface, long.type, long.start_char, short.end_char
    FROM spans AS long JOIN short ON long.text_hash = short.text_hash AND long.end_char + 2 = short.start_char
    UNION ALL
    SELECT short, long.concept_id, long.surface, long.type, short.start_char, long.end_char
    FROM spans AS long JOIN short ON long.text_hash = short.text_hash AND long.start_char - 2 = short.end_char
)
SELECT
    short.text_hash, start_char, end_char, short.start_char AS place,
    short.concept_id AS short_id, short.surface AS short_form, concept_id AS long_id, surface AS long_form,
    regexp_replace(regexp_replace(lower(short.surface), '[^\pL\pN]', '', 'g'), '.', '\0%', 'g') AS letters
FROM pairs
WHERE lower(surface[1]) = lower(short.surface[1])
    AND length(surface) > length(short.surface) + 2
    AND lower(surface) LIKE letters
    -- Letters in brackets after a person's name are seldom that name's initials. In "Nia Ray (NY)" they are a place.
    AND (type IS DISTINCT FROM 'person' OR short.type IS DISTINCT FROM 'place' AND regexp_replace(surface, '\P{Lu}', '', 'g') = short.surface);

SELECT text_hash, start_char, end_char + 1 FROM neighbours
UNION
SELECT text_hash, sentence_start, sentence_start + 24 FROM openings;
