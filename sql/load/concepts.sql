-- One row for each concept in `forms`, whichever corpora it came from.
--
-- Reads: forms, spellings, titles.
-- Leaves: rows in concepts.

INSERT INTO concepts
WITH spelled AS (
    SELECT concept_id, spelling, sum(freq) AS freq FROM spellings GROUP BY ALL
),
shown AS (
    SELECT concept_id, min((-freq, spelling))[2] AS display FROM spelled GROUP BY ALL
),
described AS (
    SELECT DISTINCT ON (concept_id) * FROM forms JOIN shown USING (concept_id)
),
-- Prefer the title as it is spelled here, then one with no qualifier, then an article to a redirect.
titled AS (
    SELECT concept_id, min((title <> display, title LIKE '%)', target IS NOT NULL, title))[4] AS title
    FROM titles JOIN described USING (title_key)
    GROUP BY ALL
)
SELECT concept_id, concept, language, display, n_words, zipf, title
FROM described LEFT JOIN titled USING (concept_id);
