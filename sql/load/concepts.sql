-- Bring the concepts that are listed in `touched` up to date. Each has one row, however many corpora mention it.
--
-- Reads: touched, forms, spellings, titles.
-- Leaves: wanted_concepts, retitled; rows in concepts.

CREATE OR REPLACE TEMP TABLE wanted_concepts AS
WITH spelled AS (
    SELECT concept_id, spelling, sum(freq) AS freq FROM spellings SEMI JOIN touched USING (concept_id) GROUP BY ALL
),
shown AS (
    SELECT concept_id, min((-freq, spelling))[2] AS display FROM spelled GROUP BY ALL
),
described AS (
    SELECT DISTINCT ON (concept_id) * FROM forms JOIN shown USING (concept_id)
),
-- Where several titles match, prefer one that is spelled exactly as the concept is displayed. Next prefer one with no
-- qualifier in brackets, and then prefer an article to a redirect.
titled AS (
    SELECT concept_id, min((title <> display, title LIKE '%)', target IS NOT NULL, title))[4] AS title
    FROM titles JOIN described USING (title_key)
    GROUP BY ALL
)
SELECT concept_id, concept, language, display, n_words, zipf, title AS wikipedia_title
FROM described LEFT JOIN titled USING (concept_id);

-- Note the concepts whose title changes. Corpora share their concepts, so new spellings in one corpus may change the
-- title that a term of another corpus shows.
CREATE OR REPLACE TEMP TABLE retitled AS
SELECT concept_id
FROM concepts JOIN wanted_concepts USING (concept_id)
WHERE concepts.wikipedia_title IS DISTINCT FROM wanted_concepts.wikipedia_title;

DELETE FROM concepts
WHERE concept_id IN (SELECT concept_id FROM (FROM concepts SEMI JOIN touched USING (concept_id) EXCEPT FROM wanted_concepts));

INSERT INTO concepts FROM wanted_concepts ANTI JOIN concepts USING (concept_id);
