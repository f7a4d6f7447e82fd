-- Terms over time. Documents with no date take no part.

CREATE MACRO timeline(corpus_name, phrase, unit := 'month') AS TABLE
WITH uses AS (
    SELECT doc_id, count(DISTINCT (start_char, end_char)) AS freq
    FROM mentions JOIN internal.known_term(corpus_name, phrase) USING (corpus, group_id)
    GROUP BY doc_id
)
SELECT
    date_trunc(unit, published)::DATE AS period,
    count(freq) AS doc_freq,
    count(*) AS n_documents,
    count(freq) / count(*) AS share,
    coalesce(sum(freq), 0)::BIGINT AS freq
FROM documents LEFT JOIN uses USING (doc_id)
WHERE corpus = internal.known_corpus(corpus_name) AND published IS NOT NULL
GROUP BY period
ORDER BY period;
COMMENT ON MACRO TABLE timeline IS 'For each day, week, month, quarter or year that has documents: how many mention a term.';

CREATE MACRO internal.surprise(seen, foreseen) AS CASE WHEN seen > 0 THEN 2 * seen * ln(seen / foreseen) ELSE 0 END;
COMMENT ON MACRO internal.surprise IS 'One cell''s part of the log-likelihood ratio G². Not public.';

-- Every July, "July" rises.
CREATE MACRO internal.is_date(wording) AS regexp_full_match(
    wording,
    '(\d\d? )?(January|February|March|April|May|June|July|August|September|October|November|December|'
    || '(Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.?)( \d\d?)?(,? \d{4})?'
);
COMMENT ON MACRO internal.is_date IS 'Whether a term is only a month or a day, in English. Not public.';

CREATE MACRO rising(corpus_name, first_day, last_day, baseline_days := 365, top := 50) AS TABLE
WITH dated AS MATERIALIZED (
    SELECT corpus, doc_id, n_words, published >= first_day::DATE AS is_now
    FROM documents
    WHERE corpus = internal.known_corpus(corpus_name)
        AND published BETWEEN first_day::DATE - baseline_days::INTEGER AND last_day::DATE
),
volume AS MATERIALIZED (
    SELECT
        count(*) FILTER (is_now) AS n_now,
        count(*) FILTER (NOT is_now) AS n_before,
        avg(n_words) FILTER (is_now) / avg(n_words) FILTER (NOT is_now) AS lengthening
    FROM dated
),
counted AS (
    SELECT group_id, count(*) FILTER (is_now) AS doc_freq, count(*) FILTER (NOT is_now) AS doc_freq_before
    FROM (
        SELECT group_id, is_now, bool_or(is_outermost) AS stands_alone
        FROM mentions JOIN dated USING (corpus, doc_id)
        WHERE NOT is_boilerplate
        GROUP BY group_id, doc_id, is_now
    )
    GROUP BY group_id
    -- A first name rises with the full name, and says nothing more.
    HAVING doc_freq >= 2 AND 4 * count(*) FILTER (is_now AND stands_alone) >= doc_freq
),
compared AS (
    -- A document twice as long has two chances to mention a term.
    SELECT *, n_now * (1 - pow(1 - (doc_freq_before + 0.5) / (n_before + 1), lengthening)) AS expected
    FROM counted, volume
)
SELECT
    term, compared.doc_freq, doc_freq_before, expected, compared.doc_freq / expected AS ratio,
    internal.surprise(compared.doc_freq, expected) + internal.surprise(n_now - compared.doc_freq, n_now - expected) AS strength,
    group_id
FROM compared JOIN terms USING (group_id)
WHERE corpus = corpus_name AND rank IS NOT NULL AND compared.doc_freq > expected AND NOT internal.is_date(term)
UNION ALL BY NAME
SELECT error(concat(
    'rising needs documents from ', first_day, ' to ', last_day, ', and some in the ', baseline_days,
    ' days before. Those of "', internal.known_corpus(corpus_name), '" ', coalesce((
        SELECT 'run from ' || min(published) || ' to ' || max(published) FROM documents WHERE corpus = corpus_name
    ), 'have no dates'), '.'
))::VARCHAR AS term
FROM volume
WHERE lengthening IS NULL
ORDER BY strength DESC, term
LIMIT top;
COMMENT ON MACRO TABLE rising IS 'Terms that more documents of a period mention than the days before it would predict, by log-likelihood.';

CREATE MACRO new_terms(corpus_name, top := 50) AS TABLE
WITH latest AS (
    SELECT max(run_id) AS run_id
    FROM (
        SELECT corpus, run_id FROM runs WHERE kept > 0
        UNION ALL
        SELECT corpus, run_id FROM arrivals
    )
    WHERE corpus = corpus_name
),
arrived AS (
    SELECT corpus, group_id, min(run_id) AS run_id
    FROM variants JOIN arrivals USING (corpus, concept_id)
    WHERE corpus = internal.known_corpus(corpus_name)
    GROUP BY corpus, group_id
)
SELECT term, doc_freq, freq, first_seen, run_id, group_id
FROM terms JOIN arrived USING (corpus, group_id) JOIN latest USING (run_id)
WHERE rank IS NOT NULL
ORDER BY doc_freq DESC, rank
LIMIT top;
COMMENT ON MACRO TABLE new_terms IS 'Terms that the corpus had in no spelling before the latest refresh that brought documents.';
