-- These macros turn the names that a user types into ids. An unknown name gives an error that lists the nearest names.
--
-- The macros of this folder are stored in the database, and two rules apply to all of them:
--   - Write CASE instead of if(). They must run in DuckDB 1.1, which can't read a stored if().
--   - Write the columns `type` and `outlet` with their table's name, or rename them. A parameter hides any unqualified
--     column of the same name, both in its own macro and in the macros that it calls.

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
COMMENT ON MACRO internal.known_corpus IS 'Returns the name if a corpus has it, and otherwise raises an error. Not public.';

CREATE MACRO internal.known_outlet(corpus_name, outlet_name) AS (
    SELECT CASE
        WHEN outlet_name IS NULL THEN NULL
        WHEN bool_or(lower(named) = lower(outlet_name::VARCHAR)) THEN lower(outlet_name::VARCHAR)
        ELSE error(concat('The corpus "', corpus_name, '" has no outlet "', outlet_name, '". ', coalesce(
            'Did you mean: ' || array_to_string(
                list(named ORDER BY jaro_winkler_similarity(lower(named), lower(outlet_name::VARCHAR)) DESC, named)[:5], ', '
            ) || '?',
            'Its documents have neither an outlet column nor URLs.'
        )))
    END
    FROM (SELECT DISTINCT documents.outlet AS named FROM documents WHERE corpus = corpus_name)
    WHERE named IS NOT NULL AND outlet_name IS NOT NULL
);
COMMENT ON MACRO internal.known_outlet IS
    'Returns the name in lower case if an outlet has it, ignoring case, and otherwise raises an error. Not public.';

CREATE MACRO internal.known_type(corpus_name, type_name) AS (
    SELECT CASE
        WHEN type_name IS NULL OR type_name IN ('person', 'organisation', 'place') OR bool_or(named = type_name) THEN type_name
        WHEN type_name = 'organization' THEN 'organisation'
        ELSE error(concat(
            'The corpus "', corpus_name, '" has no type "', type_name, '". It has: ',
            coalesce(string_agg(named, ', ' ORDER BY named), 'none'), '.'
        ))
    END::VARCHAR
    FROM (
        SELECT entities.type AS named FROM entities WHERE corpus = corpus_name
        UNION
        SELECT terms.type FROM terms WHERE corpus = corpus_name
    )
    WHERE type_name IS NOT NULL
);
COMMENT ON MACRO internal.known_type IS 'Returns the name if it is a known type, and otherwise raises an error. Not public.';

CREATE MACRO internal.chosen_documents(corpus_name, outlet_name, since, until) AS TABLE
SELECT corpus, doc_id, published, n_words, story_id, documents.outlet AS its_outlet
FROM documents
WHERE corpus = corpus_name AND internal.known_corpus(corpus_name) IS NOT NULL
    AND (outlet_name IS NULL OR lower(documents.outlet) = internal.known_outlet(corpus_name, outlet_name))
    AND (since IS NULL OR published >= since::DATE) AND (until IS NULL OR published <= until::DATE);
COMMENT ON MACRO TABLE internal.chosen_documents IS
    'The documents that pass the filters. A filter that is NULL is ignored. Not public.';

CREATE MACRO internal.wording(phrase) AS
translate(nfc_normalize(trim(regexp_replace(phrase::VARCHAR, '[\s\pZ]+', ' ', 'g'))), '’', '''');
COMMENT ON MACRO internal.wording IS 'What a user typed, with its spaces and apostrophes normalised. Not public.';

CREATE MACRO internal.is_id(phrase) AS typeof(phrase) = 'BIGINT';
COMMENT ON MACRO internal.is_id IS
    'Whether the argument is a BIGINT, and so can only be an id. No spellings need to be searched then. Not public.';

CREATE MACRO suggest(corpus_name, phrase, top := 5) AS TABLE
WITH near AS (
    SELECT
        group_id,
        max(CASE
            WHEN contains(' ' || lower(spelling), ' ' || lower(internal.wording(phrase))) THEN 0.9
            ELSE 0
        END) AS as_part,
        max(jaro_winkler_similarity(lower(spelling), lower(internal.wording(phrase)))) AS as_whole
    FROM variants
    WHERE corpus = corpus_name AND NOT internal.is_id(phrase)
    GROUP BY group_id
    HAVING greatest(as_part, as_whole) > 0.75
)
SELECT term, doc_freq, greatest(as_part, as_whole) + ln(freq) / 200 AS nearness, group_id
FROM near JOIN terms USING (group_id)
WHERE corpus = internal.known_corpus(corpus_name)
ORDER BY nearness DESC, term
LIMIT top;
COMMENT ON MACRO TABLE suggest IS 'The terms that are spelled most like the given words, or that contain them.';

CREATE MACRO internal.not_found(corpus_name, phrase, what) AS TABLE
SELECT concat(
    'The corpus "', internal.known_corpus(corpus_name), '" has no ', what, ' "', internal.wording(phrase), '". ',
    coalesce(
        'Did you mean: ' || string_agg(term, ', ' ORDER BY nearness DESC, term) || '?',
        'The table terms lists those that it has.'
    )
) AS message
FROM suggest(corpus_name, phrase);
COMMENT ON MACRO TABLE internal.not_found IS 'The message for words that a corpus lacks. Not public.';

CREATE MACRO internal.entities_of(corpus_name) AS TABLE
SELECT
    entities.* EXCLUDE (corpus, type), entities.type AS its_type, rank, status, terms.entity_id IS NOT NULL AS is_subject,
    NOT is_fragment AND status NOT IN ('rejected', 'stopped') AS is_wanted,
    entities.body_freq = 0 OR status = 'boilerplate' AND (2 * entities.body_freq <= entities.freq OR 4 * entities.freq <= 5 * terms.freq)
        AS is_furniture
FROM entities JOIN terms USING (corpus, group_id)
WHERE corpus = corpus_name;
COMMENT ON MACRO TABLE internal.entities_of IS
    'A corpus''s entities, with the flags that lists filter on. is_subject is true if the entity''s name is mostly used as '
    'a name. Not public.';

-- A spelling means an entity if it stands for that entity nine times out of ten. If it is the entity's full name, half
-- of the time is enough. Otherwise the spelling means its term, so that "Clinton" covers every use of that word.
CREATE MACRO internal.meaning(corpus_name, phrase, type_name) AS TABLE
WITH spelled AS MATERIALIZED (
    SELECT group_id, spelling, freq FROM variants
    WHERE corpus = corpus_name AND NOT internal.is_id(phrase) AND lower(replace(spelling, '’', '''')) = lower(internal.wording(phrase))
    UNION ALL
    SELECT group_id, term, 0 FROM terms
    WHERE corpus = corpus_name AND (NOT internal.is_id(phrase) AND lower(term) = lower(internal.wording(phrase)) OR group_id = TRY_CAST(phrase AS BIGINT))
),
found AS MATERIALIZED (
    SELECT group_id, entity_id IS NOT NULL AS is_name
    FROM spelled JOIN terms USING (group_id)
    WHERE corpus = corpus_name
    ORDER BY spelling <> internal.wording(phrase), spelled.freq DESC, group_id
    LIMIT 1
),
shares AS MATERIALIZED (
    SELECT entity_id, sum(spellings.freq) / sum(sum(spellings.freq)) OVER () AS share
    FROM entity_spellings AS spellings JOIN found USING (group_id) JOIN internal.entities_of(corpus_name) USING (entity_id)
    WHERE corpus = corpus_name AND coalesce(its_type = type_name, is_name)
    GROUP BY entity_id
),
named AS (
    SELECT entity_id, group_id, 0 AS precedence, freq FROM entities
    WHERE corpus = corpus_name AND entity_id = TRY_CAST(phrase AS BIGINT)
    UNION ALL
    SELECT entity_id, group_id, 1, freq
    FROM internal.entities_of(corpus_name) LEFT JOIN shares USING (entity_id)
    WHERE NOT internal.is_id(phrase) AND (
        share >= 0.9 AND TRY_CAST(phrase AS BIGINT) IS NULL
        OR lower(name) = lower(internal.wording(phrase)) AND NOT is_fragment AND (share >= 0.5 OR NOT EXISTS (FROM found))
    )
),
best AS (
    SELECT entity_id, group_id FROM named ORDER BY precedence, freq DESC, entity_id LIMIT 1
)
SELECT
    corpus_name::VARCHAR AS corpus, coalesce(found.group_id, best.group_id) AS group_id, entity_id,
    CASE WHEN entity_id IS NULL THEN found.group_id END AS term_id
FROM found FULL JOIN best ON true;
COMMENT ON MACRO TABLE internal.meaning IS
    'Finds what some words or an id refer to. It gives an entity_id or else a term_id, and the group_id of the spelling. '
    'There is no row if nothing matches. Not public.';

CREATE MACRO internal.known_meaning(corpus_name, phrase, type_name) AS TABLE
WITH found AS MATERIALIZED (FROM internal.meaning(corpus_name, phrase, internal.known_type(corpus_name, type_name)))
FROM found
UNION ALL
-- The error is raised in every column, because DuckDB does not compute the columns that a query leaves unused.
SELECT error(message), error(message), error(message), error(message)
FROM internal.not_found(corpus_name, phrase, 'concept')
WHERE NOT EXISTS (FROM found);
COMMENT ON MACRO TABLE internal.known_meaning IS
    'Like internal.meaning, but if nothing matches it raises an error that lists the nearest terms. Not public.';

CREATE MACRO term_variants(corpus_name, phrase) AS TABLE
SELECT spelling, freq, joined_to, reason, evidence
FROM variants JOIN internal.known_meaning(corpus_name, phrase, NULL) USING (corpus, group_id)
ORDER BY freq DESC, spelling;
COMMENT ON MACRO TABLE term_variants IS 'The spellings that count as one term, and why each was joined.';
