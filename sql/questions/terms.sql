-- These macros look up one term or entity, rank the terms of the chosen documents, and find terms by a
-- few of their letters.

CREATE MACRO look_up(corpus_name, phrase) AS TABLE
SELECT
    coalesce(name, term) AS name, term, coalesce(entities.type, terms.type) AS type, status, note, rank,
    coalesce(entities.body_doc_freq, terms.body_doc_freq) AS doc_freq, coalesce(entities.body_freq, terms.body_freq) AS freq,
    coalesce(entities.first_seen, terms.first_seen) AS first_seen, coalesce(entities.last_seen, terms.last_seen) AS last_seen,
    CASE WHEN name IS NULL THEN terms.wikipedia_title ELSE entities.wikipedia_title END AS wikipedia_title,
    terms.group_id, meant.entity_id
FROM internal.meaning(internal.known_corpus(corpus_name), phrase, NULL) AS meant
LEFT JOIN (FROM entities WHERE corpus = corpus_name) AS entities ON entities.entity_id = meant.entity_id
JOIN (FROM terms WHERE corpus = corpus_name) AS terms ON terms.group_id = coalesce(entities.group_id, meant.group_id);
COMMENT ON MACRO TABLE look_up IS
    'Shows which entity or term the other macros take some words or an id to mean. There is no row if nothing matches.';

CREATE MACRO leading_terms(
    corpus_name, type := NULL, since := NULL, until := NULL, outlet := NULL, top := 50,
    statuses := ['candidate', 'accepted'], kind := 'all', boilerplate := false
) AS TABLE
WITH spans AS (
    SELECT group_id, doc_id, count(*) AS uses, count(*) FILTER (is_outermost) AS alone
    FROM internal.chosen_spans(corpus_name, outlet, since, until, boilerplate)
    GROUP BY group_id, doc_id
),
counted AS (
    SELECT group_id, count(*) AS its_doc_freq, sum(uses)::BIGINT AS its_freq, ln(1 + sqrt(count(*) * sum(alone))) AS weight
    FROM spans
    GROUP BY group_id
)
SELECT
    term, terms.type,
    coalesce(its_doc_freq, CASE WHEN boilerplate THEN doc_freq ELSE body_doc_freq END) AS doc_freq,
    coalesce(its_freq, CASE WHEN boilerplate THEN freq ELSE body_freq END) AS freq,
    -- The stored score is proportional to this weight, taken over the whole corpus. Divide that weight out, and
    -- multiply by the weight in the chosen documents.
    CASE WHEN weight IS NULL THEN score ELSE score * weight / greatest(ln(1 + sqrt(terms.doc_freq * standalone_freq)), ln(2)) END AS score,
    rank, status, note, group_id, entity_id
FROM terms LEFT JOIN counted USING (group_id)
WHERE corpus = internal.known_corpus(corpus_name) AND list_contains(statuses, status)
    AND (weight IS NOT NULL OR NOT internal.is_filtered(outlet, since, until))
    AND (type IS NULL OR terms.type = internal.known_type(corpus_name, type))
    AND CASE kind
        WHEN 'all' THEN true WHEN 'terms' THEN NOT is_name WHEN 'names' THEN is_name
        ELSE error('kind is all, terms or names.')
    END
ORDER BY 5 DESC, rank, group_id
LIMIT top;
COMMENT ON MACRO TABLE leading_terms IS
    'The ranked terms, counted and scored in the documents that pass the filters. The column rank is always the term''s '
    'rank in the whole corpus.';

CREATE MACRO internal.plain(wording) AS ' ' || replace(replace(strip_accents(lower(wording)), '’', ''''), '-', ' ');
COMMENT ON MACRO internal.plain IS
    'The form in which find_terms compares words: in lower case, without accents or hyphens, and with a space before each '
    'word. Not public.';

CREATE MACRO find_terms(corpus_name, letters, type := NULL, top := 20, outlet := NULL, since := NULL, until := NULL) AS TABLE
WITH names AS (
    SELECT entity_id, spelling, freq FROM entity_spellings WHERE corpus = corpus_name
    UNION ALL
    SELECT entity_id, name, freq FROM entities WHERE corpus = corpus_name
),
named AS MATERIALIZED (
    SELECT
        entity_id, arg_max(spelling, freq) AS spelling, sum(freq) AS uses,
        bool_or(internal.plain(spelling) = internal.plain(internal.wording(letters))) AS is_exact
    FROM names
    WHERE contains(internal.plain(spelling), internal.plain(internal.wording(letters)))
    GROUP BY entity_id
),
spelled AS (
    SELECT
        group_id, arg_max(wording, freq) AS spelling, sum(freq) AS uses,
        bool_or(internal.plain(wording) = internal.plain(internal.wording(letters))) AS is_exact
    FROM (
        SELECT group_id, spelling AS wording, freq FROM variants WHERE corpus = corpus_name
        UNION ALL
        SELECT group_id, term, freq FROM variants WHERE corpus = corpus_name AND reason IS NULL AND term <> spelling
    )
    WHERE contains(internal.plain(wording), internal.plain(internal.wording(letters)))
    GROUP BY group_id
),
entities_found AS MATERIALIZED (
    SELECT name AS term, spelling, its_type, body_doc_freq AS doc_freq, group_id, entity_id, uses, is_exact
    FROM named JOIN internal.entities_of(corpus_name) USING (entity_id)
    WHERE is_subject AND NOT is_fragment
),
found AS MATERIALIZED (
    FROM entities_found
    UNION ALL
    -- A name that stands for one entity is listed as that entity.
    SELECT term, spelling, terms.type, body_doc_freq, group_id, NULL, uses, is_exact
    FROM spelled JOIN terms USING (group_id) ANTI JOIN entities_found ON entities_found.entity_id = terms.entity_id
    WHERE corpus = internal.known_corpus(corpus_name)
),
counted AS (
    SELECT group_id AS subject_id, count(DISTINCT doc_id) AS chosen_doc_freq FROM internal.chosen_uses(corpus_name, outlet, since, until, false)
    WHERE group_id IN (SELECT group_id FROM found WHERE entity_id IS NULL)
    GROUP BY group_id
    UNION ALL
    SELECT entity_id, count(DISTINCT doc_id) FROM internal.chosen_uses(corpus_name, outlet, since, until, false)
    WHERE entity_id IN (SELECT entity_id FROM entities_found)
    GROUP BY entity_id
)
SELECT term, spelling, its_type AS type, coalesce(chosen_doc_freq, doc_freq) AS doc_freq, group_id, entity_id
FROM found LEFT JOIN counted ON subject_id = coalesce(entity_id, group_id)
WHERE (type IS NULL OR its_type = internal.known_type(corpus_name, type))
    AND (chosen_doc_freq IS NOT NULL OR NOT internal.is_filtered(outlet, since, until))
ORDER BY ln(1 + least(coalesce(chosen_doc_freq, found.doc_freq), uses)) + 2 * is_exact::INTEGER DESC, term, group_id
LIMIT top;
COMMENT ON MACRO TABLE find_terms IS
    'The entities and terms that have a word starting with the given letters in any of their spellings. Case and accents '
    'are ignored.';
