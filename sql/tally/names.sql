-- Gather each text's names, and count the mentions that are only a piece of a name, or a title in front of one.
--
-- Reads: spans.
-- Leaves: named, placed_names, name_roles, and a result.

CREATE TEMP TABLE named AS
SELECT text_hash, sentence_start, start_char, end_char, concept_id, type, surface
FROM spans
WHERE type IS NOT NULL AND is_first_label;

CREATE TEMP TABLE placed_names AS
SELECT own.*, bool_and(other.type IS NULL) AS is_outer
FROM named AS own LEFT JOIN named AS other
    ON (own.text_hash, own.sentence_start) = (other.text_hash, other.sentence_start)
    AND other.start_char <= own.start_char AND own.end_char <= other.end_char AND own.concept_id <> other.concept_id
GROUP BY ALL;

CREATE TEMP TABLE name_roles AS
WITH roles AS (
    SELECT
        own.concept_id,
        bool_or(own.end_char + 1 = name.start_char) AS is_title,
        -- The party and seat in "Ada Quill (D-Ohio)" belong to the name.
        bool_or(own.start_char > name.end_char OR own.end_char > name.start_char AND NOT (
            -- "Trump administration" and "death of Ada Quill" contain a name but mean something more,
            -- so they are not pieces of it.
            own.start_char <= name.start_char AND name.end_char <= own.end_char
            AND (name.type <> 'person' OR name.end_char < own.end_char
                OR regexp_matches(own.surface[:name.start_char - own.start_char], ' (of|by|to|for|on|vs?\.?) '))
        )) AS is_fragment
    FROM (FROM spans WHERE type IS NULL AND is_first_label) AS own JOIN placed_names AS name
        ON (own.text_hash, own.sentence_start) = (name.text_hash, name.sentence_start)
        AND own.start_char < name.end_char + if(name.type = 'person' AND own.surface[2] = '-' AND own.surface[1] BETWEEN 'A' AND 'Z', 3, 0)
        AND own.end_char + (name.type = 'person')::INTEGER >= name.start_char
    WHERE is_outer
    GROUP BY own.text_hash, own.start_char, own.concept_id
    UNION ALL BY NAME
    SELECT concept_id, is_outer AS is_name, NOT is_outer AS is_fragment FROM placed_names
)
SELECT
    concept_id,
    count(*) FILTER (is_name) AS name_freq,
    count(*) FILTER (is_fragment) AS fragment_freq,
    count(*) FILTER (is_title AND NOT is_fragment) AS title_freq
FROM roles
GROUP BY concept_id;

SELECT
    text_hash, concept_id, type,
    -- Take the first spelling that is not all in capitals, since a dateline or a headline may come first.
    min((surface = upper(surface), start_char, surface))[3],
    count(*), count(*) FILTER (is_outer), min(start_char) FILTER (is_outer), list(end_char)
FROM placed_names
GROUP BY text_hash, concept_id, type
ORDER BY text_hash;
