-- These macros follow terms over time. They leave out the documents that have no date.

CREATE MACRO timeline(
    corpus_name, phrase, unit := 'month',
    outlet := NULL, since := NULL, until := NULL, type := NULL, words := false, boilerplate := false
) AS TABLE
WITH uses AS (
    SELECT doc_id, count(*) AS freq FROM internal.uses(corpus_name, phrase, type, words, boilerplate) GROUP BY doc_id
),
counted AS MATERIALIZED (
    SELECT
        date_trunc(unit, published)::DATE AS period,
        count(freq) AS doc_freq, count(*) AS n_documents, sum(freq) AS freq,
        count(DISTINCT story_id) FILTER (freq > 0) AS story_freq, count(DISTINCT story_id) AS n_stories
    FROM internal.chosen_documents(corpus_name, outlet, since, until) LEFT JOIN uses USING (doc_id)
    GROUP BY period
),
periods AS (
    SELECT unnest(generate_series(
        date_trunc(unit, coalesce(since::DATE, min(period)))::TIMESTAMP,
        coalesce(until::DATE, max(period))::TIMESTAMP,
        ('1 ' || unit)::INTERVAL
    ))::DATE AS period
    FROM counted
)
SELECT
    period, coalesce(doc_freq, 0) AS doc_freq, coalesce(n_documents, 0) AS n_documents, doc_freq / n_documents AS share,
    coalesce(freq, 0)::BIGINT AS freq, coalesce(story_freq, 0) AS story_freq, coalesce(n_stories, 0) AS n_stories
FROM periods LEFT JOIN counted USING (period)
ORDER BY period;
COMMENT ON MACRO TABLE timeline IS 'For each day, week, month, quarter or year: how many documents and stories mention an entity, a term or any words.';

CREATE MACRO internal.surprise(seen, foreseen) AS CASE WHEN seen > 0 THEN 2 * seen * ln(seen / foreseen) ELSE 0 END;
COMMENT ON MACRO internal.surprise IS 'One cell''s part of the log-likelihood ratio G². Not public.';

-- This compares two sets of documents, each chosen by its own filters. A document that passes both belongs to the first.
CREATE MACRO internal.contrast(
    corpus_name, outlet_name, since, until, other_outlet, other_since, other_until, type_name, by_story, boilerplate, sides
) AS TABLE
WITH sided AS MATERIALIZED (
    SELECT
        doc_id, any_value(n_words) AS n_words, bool_or(is_first) AS is_first, any_value(hash(its_outlet)) AS origin,
        any_value(CASE WHEN by_story THEN story_id ELSE doc_id END) AS unit
    FROM (
        SELECT *, true AS is_first FROM internal.chosen_documents(corpus_name, outlet_name, since, until)
        UNION ALL
        SELECT *, false FROM internal.chosen_documents(corpus_name, other_outlet, other_since, other_until)
    )
    GROUP BY doc_id
),
volume AS MATERIALIZED (
    SELECT
        count(DISTINCT unit) FILTER (is_first) AS n_first,
        count(DISTINCT unit) FILTER (NOT is_first) AS n_other,
        count(DISTINCT origin) FILTER (is_first) AS n_outlets,
        avg(n_words) FILTER (is_first) / avg(n_words) FILTER (NOT is_first) AS lengthening
    FROM sided
),
own AS MATERIALIZED (
    SELECT subject_id, count(*) AS doc_freq
    FROM (
        SELECT subject_id, bool_or(is_apart) AS is_apart, min(origin) AS low, max(origin) AS high
        FROM internal.subject_uses(corpus_name, boilerplate) JOIN (FROM sided WHERE is_first) USING (doc_id)
        GROUP BY subject_id, unit
    )
    GROUP BY subject_id
    -- A word that is mostly inside longer phrases is left out, because it rises with them and adds nothing.
    HAVING doc_freq >= (SELECT CASE WHEN n_first < 30 THEN 2 ELSE 3 END FROM volume) AND 2 * count(*) FILTER (is_apart) >= doc_freq
        -- If there are many outlets and only one of them uses a term, it is taken for that outlet's byline or house style.
        AND (min(low) < max(high) OR (SELECT n_outlets < 5 FROM volume))
),
others AS (
    SELECT subject_id, count(DISTINCT unit) AS other_doc_freq
    FROM internal.subject_uses(corpus_name, boilerplate) JOIN (FROM sided WHERE NOT is_first) USING (doc_id)
    WHERE subject_id IN (SELECT subject_id FROM own)
    GROUP BY subject_id
),
compared AS (
    -- A document that is twice as long has twice the chance to mention a term, so the expected count allows for length.
    SELECT
        subject_id, doc_freq, coalesce(other_doc_freq, 0) AS other_doc_freq, n_first, n_other,
        n_first * (1 - pow(1 - (coalesce(other_doc_freq, 0) + 0.5) / (n_other + 1), lengthening)) AS expected
    FROM own LEFT JOIN others USING (subject_id), volume
)
SELECT
    term, compared.doc_freq, other_doc_freq, expected, compared.doc_freq / expected AS ratio,
    internal.surprise(compared.doc_freq, expected) + internal.surprise(n_first - compared.doc_freq, n_first - expected) AS strength,
    group_id, entity_id, its_type AS type, compared.doc_freq / n_first AS share, other_doc_freq / n_other AS other_share
FROM compared JOIN internal.subjects(corpus_name) USING (subject_id)
LEFT JOIN (SELECT concept_id, true AS is_common FROM concepts WHERE n_words = 1 AND zipf >= 4.5) ON concept_id = subject_id
WHERE is_listed AND compared.doc_freq > expected
    -- A strength below 6.63 may be chance, at p = 0.01. A common word also varies with the genre of the
    -- texts, so it needs twice that strength.
    AND (n_first < 30 OR strength >= CASE WHEN is_common THEN 2 ELSE 1 END * 6.63)
    AND (type_name IS NULL OR its_type = internal.known_type(corpus_name, type_name))
UNION ALL BY NAME
SELECT error(concat(sides, ' Those of "', internal.known_corpus(corpus_name), '" ', coalesce((
    SELECT 'run from ' || min(published) || ' to ' || max(published) FROM documents WHERE corpus = corpus_name
), 'have no dates'), '.'))::VARCHAR AS term
FROM volume
WHERE lengthening IS NULL;
COMMENT ON MACRO TABLE internal.contrast IS
    'The subjects that one set of documents mentions more often than would be expected from another set. `sides` is the '
    'error message to give if either set is empty. Not public.';

CREATE MACRO rising(
    corpus_name, first_day, last_day, baseline_days := 365, top := 50,
    outlet := NULL, type := NULL, by_story := false, boilerplate := false
) AS TABLE
SELECT term, doc_freq, other_doc_freq AS doc_freq_before, expected, ratio, strength, group_id, entity_id, found.type
FROM internal.contrast(
    corpus_name, outlet, first_day, last_day, outlet, first_day::DATE - baseline_days::INTEGER, last_day, type, by_story, boilerplate,
    concat('rising needs documents from ', first_day, ' to ', last_day, ', and some in the ', baseline_days, ' days before.')
) AS found
ORDER BY strength DESC, term
LIMIT top;
COMMENT ON MACRO TABLE rising IS
    'Entities and terms that more documents mention in a period than would be expected from the days before it. They are '
    'ordered by log-likelihood.';

-- Everything in a corpus's first run is new. For that run, "new" therefore means first seen in the
-- latest twentieth of the documents.
CREATE MACRO internal.new_subjects(corpus_name, first_run, last_run, outlet_name, since, until) AS TABLE
WITH start AS MATERIALIZED (
    SELECT
        since IS NOT NULL OR first_run <= (SELECT min(run_id) FROM arrivals WHERE corpus = corpus_name) AS is_by_date,
        coalesce(since::DATE, greatest(quantile_disc(published, 0.95), min(published) + 1)) AS first_day
    FROM documents
    WHERE corpus = corpus_name
),
arrived AS (
    SELECT group_id AS subject_id, min(run_id) AS run_id, max(zipf) FILTER (n_words = 1) AS zipf
    FROM variants JOIN arrivals USING (corpus, concept_id) JOIN concepts USING (concept_id)
    WHERE corpus = internal.known_corpus(corpus_name)
    GROUP BY group_id
    UNION ALL
    SELECT entity_id, run_id, NULL FROM internal.entity_arrivals WHERE corpus = corpus_name
),
found AS MATERIALIZED (
    SELECT term, doc_freq, freq, first_seen, run_id, group_id, entity_id, its_type, rank, subject_id
    FROM internal.subjects(corpus_name) JOIN arrived USING (subject_id), start
    WHERE is_listed AND CASE WHEN is_by_date THEN first_seen >= first_day ELSE run_id BETWEEN first_run AND last_run END
        -- A common word is never listed as new, even if a small corpus happened to lack it until then.
        AND coalesce(zipf, 0) < 4.5 AND 2 * apart_freq >= freq
),
spread AS (
    SELECT
        subject_id, count(DISTINCT documents.outlet) AS n_outlets,
        count(DISTINCT doc_id) AS chosen_doc_freq, count(DISTINCT (doc_id, start_char, end_char)) AS chosen_freq
    FROM internal.subject_uses(corpus_name, false) JOIN documents USING (doc_id)
    WHERE corpus = corpus_name AND subject_id IN (SELECT subject_id FROM found) AND doc_id IN (
        SELECT doc_id
        FROM internal.chosen_documents(corpus_name, outlet_name, since, until) JOIN document_arrivals USING (corpus, doc_id), start
        WHERE CASE WHEN is_by_date THEN coalesce(published >= first_day, true) ELSE run_id >= first_run END
    )
    GROUP BY subject_id
)
FROM found JOIN spread USING (subject_id);
COMMENT ON MACRO TABLE internal.new_subjects IS
    'The subjects that first arrived in a range of runs, or that were first seen on or after a given day. Not public.';

CREATE MACRO new_terms(corpus_name, top := 50, since := NULL, outlet := NULL, type := NULL, until := NULL) AS TABLE
WITH latest AS MATERIALIZED (
    SELECT max(run_id) AS number
    FROM (SELECT corpus, run_id FROM document_arrivals UNION ALL SELECT corpus, run_id FROM arrivals)
    WHERE corpus = corpus_name
)
SELECT
    term,
    CASE WHEN internal.is_filtered(outlet, since, until) THEN chosen_doc_freq ELSE doc_freq END AS doc_freq,
    CASE WHEN internal.is_filtered(outlet, since, until) THEN chosen_freq ELSE freq END AS freq,
    first_seen, run_id, group_id, entity_id, its_type AS type, n_outlets
FROM internal.new_subjects(corpus_name, (FROM latest), (FROM latest), outlet, since, until)
WHERE type IS NULL OR its_type = internal.known_type(corpus_name, type)
-- Terms that more outlets use come first. A byline or a photo credit is new too, but only one outlet has it.
ORDER BY n_outlets DESC, 2 DESC, rank, subject_id
LIMIT top;
COMMENT ON MACRO TABLE new_terms IS
    'Entities and terms that the corpus did not have, in any spelling, before the latest refresh that brought documents. '
    'If since is given, they are those first seen on or after that day. After a corpus''s first run, they are those first '
    'seen in the latest twentieth of its documents.';
