-- From the spans alone, pick the few places that may be page furniture or define an acronym.
--
-- Reads: spans (which it drops), spellings, kept, texts.
-- Leaves: lookalikes, openings, neighbours, wanted, and a result.

-- Copies of a sentence have one length, and the same concepts in the same places.
CREATE OR REPLACE TEMP TABLE lookalikes AS
WITH sentences AS MATERIALIZED (
    SELECT
        doc_id, sentence_start, sentence_end,
        bit_xor(hash(xor(concept_id, start_char - sentence_start))) AS signature
    FROM spans
    WHERE is_outermost AND is_first_label
    GROUP BY ALL
)
SELECT doc_id, sentence_start, sentence_end
FROM sentences SEMI JOIN (
    SELECT signature, sentence_end - sentence_start AS length FROM sentences GROUP BY ALL HAVING count(*) >= 5
) AS common ON common.signature = sentences.signature AND length = sentence_end - sentence_start;

-- The items of a gallery open alike, "Hide Caption 3 of 20", and go on differently.
CREATE OR REPLACE TEMP TABLE openings AS
SELECT doc_id, unnest(starts) AS sentence_start
FROM (
    SELECT doc_id, list(sentence_start) AS starts
    FROM spans
    WHERE start_char < sentence_start + 8 AND is_outermost AND is_first_label
    GROUP BY doc_id, concept_id, start_char - sentence_start
    HAVING count(*) >= 8
);

-- "heart failure (HF)" or "HF (heart failure)": two spans that a space and a bracket could part.
-- As in Schwartz and Hearst's algorithm, the long form starts with the short form's first letter,
-- and has the others in order.
CREATE OR REPLACE TEMP TABLE neighbours AS
WITH short_forms AS (
    SELECT DISTINCT concept_id
    FROM spellings
    WHERE length(spelling) <= 12 AND NOT contains(spelling, ' ') AND regexp_matches(spelling, '\p{Lu}.*\p{Lu}')
),
short AS MATERIALIZED (
    SELECT doc_id, concept_id, surface, start_char, end_char
    FROM spans SEMI JOIN short_forms USING (concept_id)
    WHERE is_first_label AND surface[2:] <> lower(surface[2:])
),
pairs AS (
    SELECT short, long.concept_id, long.surface, long.start_char, short.end_char
    FROM spans AS long JOIN short ON long.doc_id = short.doc_id AND long.end_char + 2 = short.start_char
    UNION ALL
    SELECT short, long.concept_id, long.surface, short.start_char, long.end_char
    FROM spans AS long JOIN short ON long.doc_id = short.doc_id AND long.start_char - 2 = short.end_char
)
SELECT
    short.doc_id, start_char, end_char, short.start_char AS place,
    short.concept_id AS short_id, short.surface AS short_form, concept_id AS long_id, surface AS long_form,
    regexp_replace(regexp_replace(lower(short.surface), '[^\pL\pN]', '', 'g'), '.', '\0%', 'g') AS letters
FROM pairs
WHERE lower(surface[1]) = lower(short.surface[1])
    AND length(surface) > length(short.surface) + 2
    AND lower(surface) LIKE letters;

DROP TABLE spans;

CREATE OR REPLACE TEMP TABLE wanted AS
SELECT text_hash, doc_id, list([start_char, end_char]) AS places
FROM (
    SELECT doc_id, start_char, end_char + 1 AS end_char FROM neighbours
    UNION
    FROM lookalikes
    UNION
    SELECT doc_id, sentence_start, sentence_start + 24 FROM openings
) JOIN kept USING (doc_id)
GROUP BY ALL;

SELECT doc_id, text, places FROM texts JOIN wanted USING (text_hash);
