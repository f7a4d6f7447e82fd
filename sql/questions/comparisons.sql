-- These macros compare one outlet, period or corpus with another, and a corpus with Wikipedia's titles.

CREATE MACRO compare_outlets(
    corpus_name, one, other := NULL, top := 50, since := NULL, until := NULL, type := NULL, by_story := false, boilerplate := false
) AS TABLE
FROM internal.contrast(
    corpus_name, one, since, until, other, since, until, type, by_story, boilerplate,
    concat('compare_outlets needs documents of ', one, ' and of ', coalesce(other::VARCHAR, 'other outlets'), ' in the period.')
)
ORDER BY strength DESC, term
LIMIT top;
COMMENT ON MACRO TABLE compare_outlets IS
    'Entities and terms that one outlet mentions in more documents than would be expected from another outlet. By default '
    'the outlet is compared with the rest of the corpus.';

CREATE MACRO compare_periods(
    corpus_name, first_day, last_day, other_first_day, other_last_day,
    top := 50, outlet := NULL, type := NULL, by_story := false, boilerplate := false
) AS TABLE
FROM internal.contrast(
    corpus_name, outlet, first_day, last_day, outlet, other_first_day, other_last_day, type, by_story, boilerplate,
    'compare_periods needs documents in the first period, and some outside it in the second.'
)
ORDER BY strength DESC, term
LIMIT top;
COMMENT ON MACRO TABLE compare_periods IS
    'Entities and terms that more documents mention in one period than would be expected from another period.';

-- Each corpus has its own groups of variants. Groups of two corpora are counterparts if they share a concept.
CREATE MACRO internal.counterparts(corpus_name, other_name) AS TABLE
SELECT
    own.group_id,
    arg_max(other.group_id, (own.spelling = other.spelling, least(own.freq, other.freq), other.group_id)) AS other_id
FROM variants AS own JOIN variants AS other USING (concept_id)
WHERE own.corpus = corpus_name AND other.corpus = other_name
GROUP BY own.group_id;
COMMENT ON MACRO TABLE internal.counterparts IS 'For each group of one corpus, its group in another. Not public.';

-- A corpus with no dates can't be filtered by date, so all of its documents are compared.
CREATE MACRO internal.if_dated(corpus_name, given_day) AS (SELECT given_day::DATE FROM documents WHERE corpus = corpus_name AND published IS NOT NULL LIMIT 1);
COMMENT ON MACRO internal.if_dated IS 'The day, or NULL if the corpus has no dates. Not public.';

CREATE MACRO internal.compared_words(corpus_name, outlet_name, since, until) AS (
    SELECT CASE
        WHEN count(*) > 0 THEN sum(n_words)
        ELSE error(concat('No document of "', corpus_name, '" passes the filters, so there is nothing to compare. Widen them.'))
    END
    FROM internal.chosen_documents(corpus_name, outlet_name, internal.if_dated(corpus_name, since), internal.if_dated(corpus_name, until))
);
COMMENT ON MACRO internal.compared_words IS 'The number of words on one side of a comparison of corpora. Not public.';

CREATE MACRO internal.subjects_in_both(corpus_name, other_name, type_name, outlet_name, other_outlet, since, until) AS TABLE
WITH own AS MATERIALIZED (
    SELECT subject_id, term, its_type, group_id, entity_id, freq, apart_freq, rank
    FROM internal.chosen_subjects(corpus_name, outlet_name, internal.if_dated(corpus_name, since), internal.if_dated(corpus_name, until))
    WHERE is_listed AND internal.known_corpus(corpus_name) || internal.known_corpus(other_name) IS NOT NULL
        AND (type_name IS NULL OR its_type = internal.known_type(corpus_name, type_name))
),
others AS MATERIALIZED (
    SELECT subject_id, CASE WHEN entity_id IS NOT NULL THEN lower(term) END AS wording, freq, rank, is_listed
    FROM internal.chosen_subjects(other_name, other_outlet, internal.if_dated(other_name, since), internal.if_dated(other_name, until))
),
same_names AS (
    SELECT wording, arg_max(subject_id, (freq, subject_id)) AS named_id FROM others WHERE wording IS NOT NULL GROUP BY ALL
)
SELECT own.*, other.freq AS other_freq, other.rank AS other_rank, other.is_listed AS is_listed_there
FROM own
LEFT JOIN same_names ON same_names.wording = CASE WHEN own.entity_id IS NOT NULL THEN lower(own.term) END
LEFT JOIN internal.counterparts(corpus_name, other_name) AS pairs ON pairs.group_id = own.group_id
LEFT JOIN (SELECT group_id, entity_id FROM terms WHERE corpus = other_name) AS there ON there.group_id = other_id
LEFT JOIN others AS other ON other.subject_id = coalesce(named_id, there.entity_id, there.group_id);
COMMENT ON MACRO TABLE internal.subjects_in_both IS 'One corpus''s listed subjects, with their counts in another. Not public.';

CREATE MACRO shared_terms(
    corpus_name, other_name, top := 50, type := NULL, outlet := NULL, other_outlet := NULL, since := NULL, until := NULL
) AS TABLE
SELECT term, freq, other_freq, rank, other_rank, group_id, entity_id, its_type AS type
FROM internal.subjects_in_both(corpus_name, other_name, type, outlet, other_outlet, since, until)
WHERE is_listed_there AND rank IS NOT NULL AND other_rank IS NOT NULL
ORDER BY greatest(rank, other_rank), rank, subject_id
LIMIT top;
COMMENT ON MACRO TABLE shared_terms IS
    'Entities and terms that two corpora both list, ordered by the worse of their two ranks.';

CREATE MACRO distinctive_terms(
    corpus_name, other_name, top := 50, type := NULL, outlet := NULL, other_outlet := NULL, since := NULL, until := NULL
) AS TABLE
WITH sizes AS MATERIALIZED (
    SELECT
        internal.compared_words(internal.known_corpus(corpus_name), outlet, since, until) AS words,
        internal.compared_words(internal.known_corpus(other_name), other_outlet, since, until) AS other_words
),
counted AS (
    SELECT * REPLACE (coalesce(other_freq, 0) AS other_freq)
    FROM internal.subjects_in_both(corpus_name, other_name, type, outlet, other_outlet, since, until)
    WHERE 2 * apart_freq >= freq
)
SELECT
    term, freq, other_freq,
    freq / words / (greatest(other_freq, 0.5) / other_words) AS ratio,
    internal.surprise(freq, (freq + other_freq) * (words / (words + other_words)))
        + internal.surprise(other_freq, (freq + other_freq) * (other_words / (words + other_words))) AS strength,
    group_id, entity_id, its_type AS type
FROM counted, sizes
WHERE freq / words > other_freq / other_words
ORDER BY strength DESC, rank, subject_id
LIMIT top;
COMMENT ON MACRO TABLE distinctive_terms IS
    'Entities and terms that the first corpus uses more often than the second, allowing for their sizes. They are ordered '
    'by log-likelihood.';

CREATE MACRO untitled_terms(corpus_name, top := 50) AS TABLE
SELECT term, doc_freq, freq, group_id
FROM terms
WHERE corpus = (
    SELECT CASE
        WHEN count(wikipedia_title) > 0 THEN internal.known_corpus(corpus_name)
        ELSE error('No concept matches a Wikipedia title. Load the titles with `nerpipe titles FILE`.')
    END
    FROM concepts
) AND rank IS NOT NULL AND n_words > 1 AND wikipedia_title IS NULL AND 4 * standalone_freq >= freq
ORDER BY doc_freq DESC, rank
LIMIT top;
COMMENT ON MACRO TABLE untitled_terms IS
    'Multiword terms that match no loaded Wikipedia title in any spelling. Those in the most documents come first.';
