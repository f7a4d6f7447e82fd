-- These macros find the terms that contain a term, those that it contains, and those that occur near it.

CREATE MACRO internal.nested_pairs(corpus_name, ids, outward, outlet_name, since, until, boilerplate) AS TABLE
WITH own AS (
    SELECT doc_id, sentence_start, start_char, end_char, group_id
    FROM mentions
    WHERE corpus = corpus_name AND group_id IN (SELECT unnest(ids)) AND CASE WHEN outward THEN NOT is_outermost ELSE level > 1 END
        AND (boilerplate OR NOT is_boilerplate)
        AND doc_id IN (SELECT doc_id FROM internal.chosen_documents(corpus_name, outlet_name, since, until))
),
pairs AS (
    SELECT own.group_id AS id, other.group_id, count(DISTINCT (doc_id, other.start_char, other.end_char)) AS freq
    FROM mentions AS other JOIN own USING (doc_id, sentence_start)
    WHERE corpus = corpus_name AND other.group_id <> own.group_id AND CASE
        WHEN outward THEN other.level > 1 AND other.start_char <= own.start_char AND own.end_char <= other.end_char
        ELSE NOT other.is_outermost AND own.start_char <= other.start_char AND other.end_char <= own.end_char
    END
    GROUP BY ALL
)
SELECT id, term, pairs.freq, n_words, group_id
FROM pairs JOIN terms USING (group_id)
WHERE corpus = internal.known_corpus(corpus_name) AND status NOT IN ('rejected', 'stopped') AND (boilerplate OR status <> 'boilerplate');
COMMENT ON MACRO TABLE internal.nested_pairs IS
    'For each of a list of group ids, the terms that contain it if outward is true, and otherwise the terms inside it. Not '
    'public.';

CREATE MACRO longer_terms(
    corpus_name, phrase, top := 50, outlet := NULL, since := NULL, until := NULL, boilerplate := false
) AS TABLE
SELECT term, freq, n_words, group_id
FROM internal.nested_pairs(
    corpus_name, (SELECT list(group_id) FROM internal.known_meaning(corpus_name, phrase, NULL)), true, outlet, since, until, boilerplate
)
ORDER BY freq DESC, term
LIMIT top;
COMMENT ON MACRO TABLE longer_terms IS 'The longer terms that a term was found inside, at any depth, and how often.';

CREATE MACRO nested_terms(
    corpus_name, phrase, top := 50, outlet := NULL, since := NULL, until := NULL, boilerplate := false
) AS TABLE
SELECT term, freq, n_words, group_id
FROM internal.nested_pairs(
    corpus_name, (SELECT list(group_id) FROM internal.known_meaning(corpus_name, phrase, NULL)), false, outlet, since, until, boilerplate
)
ORDER BY n_words DESC, freq DESC, term
LIMIT top;
COMMENT ON MACRO TABLE nested_terms IS 'The terms that were found inside a term, at any depth, and how often.';

CREATE MACRO related_terms(
    corpus_name, phrase, top := 50, outlet := NULL, since := NULL, until := NULL, type := NULL, boilerplate := false
) AS TABLE
WITH meant AS MATERIALIZED (FROM internal.known_meaning(corpus_name, phrase, NULL)),
own AS MATERIALIZED (
    FROM internal.sentences_of(corpus_name, (SELECT entity_id FROM meant), (SELECT term_id FROM meant), outlet, since, until, boilerplate)
),
counted AS (
    SELECT
        subject_id, count(*) AS freq, count(DISTINCT doc_id) AS doc_freq, count(*) / sum(count(*)) OVER () AS share,
        min(origin) < max(origin) AS has_outlets
    FROM internal.subject_uses(corpus_name, boilerplate) JOIN own USING (doc_id, sentence_start)
    WHERE is_apart AND (end_char <= own_start OR own_end <= start_char)
    GROUP BY subject_id
),
subjects AS MATERIALIZED (FROM internal.subjects(corpus_name))
SELECT
    term, counted.freq, counted.doc_freq,
    share / (greatest(apart_freq, counted.freq) / total) AS lift,
    -- Ranking by lift alone would put rare words first, which may have met by chance.
    log2(lift) * ln(1 + counted.doc_freq) AS strength,
    group_id, entity_id, its_type AS type
FROM counted JOIN subjects USING (subject_id), (SELECT sum(apart_freq) AS total FROM subjects)
WHERE is_listed AND lift > 1 AND subject_id NOT IN (SELECT coalesce(entity_id, term_id) FROM meant)
    -- If there are many outlets and only one of them puts two terms together, that is its boilerplate or house style.
    AND (has_outlets OR (SELECT count(DISTINCT origin) < 10 FROM own))
    AND (type IS NULL OR its_type = internal.known_type(corpus_name, type))
ORDER BY strength DESC, rank, subject_id
LIMIT top;
COMMENT ON MACRO TABLE related_terms IS
    'Entities and terms that share sentences with a given one more often than chance would predict. They are ordered by '
    'log2(lift) * ln(1 + doc_freq), where lift is how many times more often.';
