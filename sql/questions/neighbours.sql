-- What holds a term, what it holds, and what stands near it.

CREATE MACRO internal.nested_pairs(corpus_name, ids) AS TABLE
WITH own AS (
    SELECT corpus, doc_id, sentence_start, start_char, end_char, group_id
    FROM mentions
    WHERE corpus = corpus_name AND group_id IN (SELECT unnest(ids)) AND (level > 1 OR NOT is_outermost)
),
pairs AS (
    SELECT
        own.group_id AS id,
        other.group_id,
        other.end_char - other.start_char > own.end_char - own.start_char AS is_longer,
        count(DISTINCT (doc_id, other.start_char, other.end_char)) AS freq
    FROM mentions AS other JOIN own USING (corpus, doc_id, sentence_start)
    WHERE other.group_id <> own.group_id
        AND (other.level > 1 OR NOT other.is_outermost)
        -- One covers the other: their starts and their ends don't differ in the same direction.
        AND sign(other.start_char - own.start_char) <> sign(other.end_char - own.end_char)
    GROUP BY ALL
)
SELECT id, is_longer, term, pairs.freq, n_words, group_id
FROM pairs JOIN terms USING (group_id)
WHERE corpus = internal.known_corpus(corpus_name) AND rank IS NOT NULL;
COMMENT ON MACRO TABLE internal.nested_pairs IS 'The terms around and inside each of a list of group ids. Not public.';

CREATE MACRO longer_terms(corpus_name, phrase, top := 50) AS TABLE
SELECT term, freq, n_words, group_id
FROM internal.nested_pairs(corpus_name, (SELECT list(group_id) FROM internal.known_term(corpus_name, phrase)))
WHERE is_longer
ORDER BY freq DESC, term
LIMIT top;
COMMENT ON MACRO TABLE longer_terms IS 'The terms that were found around a term, at any depth, and how often.';

CREATE MACRO nested_terms(corpus_name, phrase, top := 50) AS TABLE
SELECT term, freq, n_words, group_id
FROM internal.nested_pairs(corpus_name, (SELECT list(group_id) FROM internal.known_term(corpus_name, phrase)))
WHERE NOT is_longer
ORDER BY n_words DESC, freq DESC, term
LIMIT top;
COMMENT ON MACRO TABLE nested_terms IS 'The terms that were found inside a term, at any depth, and how often.';

CREATE MACRO related_terms(corpus_name, phrase, top := 50) AS TABLE
WITH own AS (
    SELECT corpus, doc_id, sentence_start, start_char, end_char
    FROM mentions JOIN internal.known_term(corpus_name, phrase) USING (corpus, group_id)
    WHERE NOT is_boilerplate
),
beside AS MATERIALIZED (
    SELECT other.group_id, doc_id
    FROM mentions AS other JOIN own USING (corpus, doc_id, sentence_start)
    WHERE is_outermost
    GROUP BY other.group_id, doc_id, other.start_char
    HAVING bool_and(other.end_char <= own.start_char OR own.end_char <= other.start_char)
),
counted AS (
    SELECT group_id, count(*) AS freq, count(DISTINCT doc_id) AS doc_freq, count(*) / sum(count(*)) OVER () AS share
    FROM beside
    GROUP BY group_id
),
everywhere AS (
    SELECT sum(standalone_freq) AS total FROM terms WHERE corpus = corpus_name
)
SELECT
    term, counted.freq, counted.doc_freq,
    share / (standalone_freq / total) AS lift,
    -- Lift alone would put chance meetings of rare words first.
    log2(lift) * ln(1 + counted.doc_freq) AS strength,
    group_id
FROM counted JOIN terms USING (group_id), everywhere
WHERE corpus = internal.known_corpus(corpus_name) AND rank IS NOT NULL AND lift > 1
ORDER BY strength DESC, rank
LIMIT top;
COMMENT ON MACRO TABLE related_terms IS 'Terms that share sentences with a term more often than chance, by log2(lift) * ln(1 + documents).';
