-- A corpus against another, and against Wikipedia's titles.

-- Each corpus has groups of its own. Two are counterparts if they share a concept.
CREATE MACRO internal.counterparts(corpus_name, other_name) AS TABLE
SELECT
    own.group_id,
    arg_max(other.group_id, (own.spelling = other.spelling, least(own.freq, other.freq), other.group_id)) AS other_id
FROM variants AS own JOIN variants AS other USING (concept_id)
WHERE own.corpus = corpus_name AND other.corpus = other_name
GROUP BY own.group_id;
COMMENT ON MACRO TABLE internal.counterparts IS 'For each group of one corpus, its group in another. Not public.';

CREATE MACRO shared_terms(corpus_name, other_name, top := 50) AS TABLE
SELECT own.term, own.freq, other.freq AS other_freq, own.rank, other.rank AS other_rank, own.group_id
FROM internal.counterparts(corpus_name, other_name) AS pairs
JOIN terms AS own ON own.group_id = pairs.group_id
JOIN terms AS other ON other.group_id = other_id
WHERE own.corpus = internal.known_corpus(corpus_name) AND other.corpus = internal.known_corpus(other_name)
    AND own.rank IS NOT NULL AND other.rank IS NOT NULL
ORDER BY greatest(own.rank, other.rank), own.rank
LIMIT top;
COMMENT ON MACRO TABLE shared_terms IS 'Terms that matter in both of two corpora, by the worse of their two ranks.';

CREATE MACRO distinctive_terms(corpus_name, other_name, top := 50) AS TABLE
WITH sizes AS (
    SELECT own.n_words AS words, other.n_words AS other_words
    FROM corpora AS own, corpora AS other
    WHERE own.corpus = internal.known_corpus(corpus_name) AND other.corpus = internal.known_corpus(other_name)
),
counted AS (
    SELECT own.term, own.freq, coalesce(other.freq, 0) AS other_freq, own.rank, own.group_id
    FROM terms AS own
    LEFT JOIN internal.counterparts(corpus_name, other_name) USING (group_id)
    LEFT JOIN (FROM terms WHERE corpus = other_name) AS other ON other.group_id = other_id
    WHERE own.corpus = internal.known_corpus(corpus_name) AND own.rank IS NOT NULL AND 4 * own.standalone_freq >= own.freq
)
SELECT
    term, freq, other_freq,
    freq / words / (greatest(other_freq, 0.5) / other_words) AS ratio,
    internal.surprise(freq, (freq + other_freq) * (words / (words + other_words)))
        + internal.surprise(other_freq, (freq + other_freq) * (other_words / (words + other_words))) AS strength,
    group_id
FROM counted, sizes
WHERE freq / words > other_freq / other_words
ORDER BY strength DESC, rank
LIMIT top;
COMMENT ON MACRO TABLE distinctive_terms IS 'Terms that the first corpus uses more, for its size, than the second, by log-likelihood.';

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
COMMENT ON MACRO TABLE untitled_terms IS 'Multiword terms of which no variant is a loaded Wikipedia title, by documents.';
