-- Check the places against their text, which is in `passages`.
--
-- Reads: lookalikes, openings, neighbours, passages, kept.
-- Leaves: boilerplate, definitions.

-- A quotation or a wire story is copied for a few days. Furniture stays.
CREATE OR REPLACE TEMP TABLE boilerplate AS
WITH sentences AS MATERIALIZED (
    SELECT doc_id, published, sentence_start, passage
    FROM lookalikes JOIN kept USING (doc_id) JOIN passages USING (doc_id)
    WHERE start_char = sentence_start AND end_char = sentence_end
    UNION
    SELECT doc_id, published, sentence_start, regexp_replace(passage, '\d+', '0', 'g')[:18] AS opening
    FROM (SELECT DISTINCT * FROM openings) JOIN kept USING (doc_id) JOIN passages USING (doc_id)
    WHERE start_char = sentence_start AND end_char = sentence_start + 24
    QUALIFY count(*) OVER (PARTITION BY doc_id, opening) >= 8
)
SELECT DISTINCT doc_id, sentence_start
FROM sentences SEMI JOIN (
    SELECT passage
    FROM sentences
    GROUP BY ALL
    HAVING count(DISTINCT doc_id) >= 5 AND coalesce(max(published) - min(published) >= 7, true)
) USING (passage);

-- Of nested long forms, prefer one whose initials give the letters, and then the shortest.
CREATE OR REPLACE TEMP TABLE definitions AS
SELECT DISTINCT ON (neighbours.doc_id, place, short_id)
    neighbours.doc_id, short_id, long_id, regexp_replace(passage[:-2], '[\s\pZ]+', ' ', 'g') || ')' AS wording
FROM neighbours JOIN passages
    ON passages.doc_id = neighbours.doc_id
    AND passages.start_char = neighbours.start_char AND passages.end_char = neighbours.end_char + 1
WHERE regexp_matches(passage, '[\s\pZ]\([^()]+[),;]$')
ORDER BY
    regexp_replace(lower(long_form), '([\pL\pN])[\pL\pN]*[^\pL\pN]*', '\1', 'g') NOT LIKE letters,
    length(long_form), long_id, passage;
