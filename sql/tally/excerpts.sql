-- Check the places that places.sql picked against their text, which is in `excerpts`. Keep those that really open an
-- item of a picture gallery or define an acronym.
--
-- Reads: openings, neighbours, excerpts.
-- Leaves: galleries, definitions.

CREATE TEMP TABLE galleries AS
SELECT text_hash, sentence_start, sentence_end, regexp_replace(passage, '\d+', '0', 'g')[:18] AS opening
FROM (SELECT DISTINCT * FROM openings) JOIN excerpts USING (text_hash)
WHERE start_char = sentence_start AND end_char = sentence_start + 24
QUALIFY count(*) OVER (PARTITION BY text_hash, opening) >= 8;

-- Where several nested spans could be the long form, prefer one whose initials spell the acronym, and then the shortest.
CREATE TEMP TABLE definitions AS
SELECT DISTINCT ON (neighbours.text_hash, place, short_id)
    neighbours.text_hash, short_id, long_id, regexp_replace(passage[:-2], '[\s\pZ]+', ' ', 'g') || ')' AS wording
FROM neighbours JOIN excerpts
    ON excerpts.text_hash = neighbours.text_hash
    AND excerpts.start_char = neighbours.start_char AND excerpts.end_char = neighbours.end_char + 1
WHERE regexp_matches(passage, '[\s\pZ]\([^()]+[),;]$')
ORDER BY
    regexp_replace(lower(long_form), '([\pL\pN])[\pL\pN]*[^\pL\pN]*', '\1', 'g') NOT LIKE letters,
    length(long_form), long_id, passage;
