-- From the names that a user types to ids, or to an error that lists the nearest names.
--
-- The macros of this folder are stored in the database and must run in DuckDB 1.1, which can't read
-- a stored if(): write CASE. A parameter hides any unqualified column of its name.

CREATE MACRO internal.known_corpus(corpus_name) AS (
    SELECT CASE
        WHEN bool_or(corpus = corpus_name) THEN corpus_name
        ELSE error(concat(
            'There is no corpus "', corpus_name, '". Did you mean: ',
            string_agg(corpus, ', ' ORDER BY jaro_winkler_similarity(lower(corpus), lower(corpus_name)) DESC, corpus),
            '?'
        ))
    END
    FROM corpora
);
COMMENT ON MACRO internal.known_corpus IS 'The name, if it is a corpus''s. Not public.';

CREATE MACRO internal.known_term(corpus_name, phrase) AS TABLE
WITH typed AS MATERIALIZED (
    SELECT
        internal.known_corpus(corpus_name) AS corpus,
        translate(nfc_normalize(trim(regexp_replace(phrase::VARCHAR, '[\s\pZ]+', ' ', 'g'))), '’', '''') AS wording
),
found AS MATERIALIZED (
    SELECT group_id
    FROM variants JOIN typed USING (corpus)
    WHERE lower(replace(spelling, '’', '''')) = lower(wording)
    ORDER BY spelling <> wording, freq DESC, group_id
    LIMIT 1
),
nearest AS (
    SELECT term, max(jaro_winkler_similarity(lower(spelling), lower(wording))) + ln(sum(freq)) / 200 AS nearness
    FROM variants JOIN (FROM typed WHERE NOT EXISTS (FROM found)) USING (corpus)
    WHERE jaro_winkler_similarity(lower(spelling), lower(wording)) > 0.75
    GROUP BY term
    ORDER BY nearness DESC, term
    LIMIT 5
)
SELECT corpus, coalesce((FROM found), error(concat(
    'The corpus "', corpus, '" has no concept "', wording, '". ',
    coalesce(
        'Did you mean: ' || (SELECT string_agg(term, ', ' ORDER BY nearness DESC, term) FROM nearest) || '?',
        'The table terms lists those that it has.'
    )
))) AS group_id
FROM typed;
COMMENT ON MACRO TABLE internal.known_term IS 'The corpus and group_id of a spelling; its own case is preferred. Not public.';

CREATE MACRO term_variants(corpus_name, phrase) AS TABLE
SELECT spelling, freq, joined_to, reason, evidence
FROM variants JOIN internal.known_term(corpus_name, phrase) USING (corpus, group_id)
ORDER BY freq DESC, spelling;
COMMENT ON MACRO TABLE term_variants IS 'The spellings that count as one term, and why each was joined.';
