-- Find the leading terms that come from a habit of writing rather than from a subject. The signs are which outlets use
-- a term, where in a document it appears, and whether it is part of a formula.
--
-- Reads: concept_stats, variants, mentions, documents, internal.group_counts.
-- Leaves: habits; rows in house_styles.

CREATE OR REPLACE TEMP TABLE habits AS
WITH leaders AS MATERIALIZED (
    SELECT group_id, any_value(term) AS term, sum(variants.freq) AS freq
    FROM variants JOIN concept_stats USING (corpus, concept_id) JOIN internal.group_counts AS counts USING (group_id)
    WHERE corpus = getvariable('corpus') AND result = getvariable('result') AND counts.doc_freq - boilerplate_doc_freq >= 10
    GROUP BY group_id
    ORDER BY max(termhood) DESC, group_id
    LIMIT 3000
),
sizes AS MATERIALIZED (
    SELECT doc_id, outlet, size
    FROM documents JOIN (
        SELECT doc_id, max(end_char) AS size FROM mentions WHERE corpus = getvariable('corpus') GROUP BY doc_id
    ) USING (doc_id)
    WHERE corpus = getvariable('corpus')
),
by_outlet AS (
    SELECT
        group_id, outlet, count(*) AS doc_freq, count(*) FILTER (size >= 1000 AND first >= 0.8 * size) AS at_the_end,
        sum(uses) AS uses, sum(opening_uses) AS opening_uses
    FROM (
        SELECT group_id, doc_id, min(start_char) AS first, count(*) AS uses, count(*) FILTER (start_char <= sentence_start + 2) AS opening_uses
        FROM mentions
        WHERE corpus = getvariable('corpus') AND NOT is_boilerplate AND group_id IN (SELECT group_id FROM leaders)
        GROUP BY ALL
    ) JOIN sizes USING (doc_id)
    GROUP BY ALL
),
-- Only small outlets are checked for a house style. One that has a third of the corpus may well have subjects of its own.
small_outlets AS MATERIALIZED (
    SELECT outlet FROM sizes WHERE outlet IS NOT NULL GROUP BY outlet HAVING 3 * count(*) < (SELECT count(*) FROM sizes)
),
-- Count TeX commands such as \frac and \sqrt, which occur in the formulas of Wikipedia and of papers.
commands AS (
    SELECT command[2:] AS term, count(*) AS as_command
    FROM (
        SELECT unnest(regexp_extract_all(text, '\\[a-zA-Z]+')) AS command
        FROM documents
        WHERE corpus = getvariable('corpus') AND contains(text, '\')
    )
    GROUP BY ALL
)
SELECT
    group_id,
    any_value(2 * as_command >= freq) AS is_markup,
    -- A transcript opens each turn with the speaker's name, so that name opens many sentences in each document.
    sum(uses) >= 10 * sum(doc_freq) AND sum(opening_uses) >= 0.95 * sum(uses) AS is_speaker,
    -- Credits, references and lists of links come at the end of a document.
    sum(at_the_end) >= 0.8 * sum(doc_freq) AS is_end_matter,
    coalesce(max(doc_freq) FILTER (outlet IN (FROM small_outlets)), 0) >= 0.85 * sum(doc_freq)
        AND (SELECT count(*) >= 5 FROM small_outlets) AS is_house_style
FROM by_outlet JOIN leaders USING (group_id) LEFT JOIN commands USING (term)
GROUP BY group_id;

DELETE FROM internal.house_styles WHERE corpus = getvariable('corpus');
INSERT INTO internal.house_styles SELECT getvariable('corpus'), group_id FROM habits WHERE is_house_style;
