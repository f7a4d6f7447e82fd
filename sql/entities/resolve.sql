-- Decide which entity each name in each document stands for. docs/entities.md explains the rules.
--
-- All the spellings of one name share a "key". Here an entity is identified by the key of its full name, its "root".
--
-- Reads: names (with the longer names of its document that each may be short for), kept.
-- Leaves: resolved, roots.

-- "Fennel Corp" has the key of "Fennel". But the "Arden Company" is not Arden, so where the name without its legal form is
-- mostly a place, the company gets a key of its own.
CREATE OR REPLACE TEMP TABLE namesakes AS
SELECT key FROM names
WHERE company_key IS NULL AND key IN (SELECT key FROM names WHERE company_key IS NOT NULL)
GROUP BY key
HAVING 2 * count(*) FILTER (type = 'place') > count(*);

CREATE OR REPLACE TEMP VIEW keyed AS
SELECT * REPLACE (if(key IN (FROM namesakes), coalesce(company_key, key), key) AS key) FROM names;

-- "Ada B. Quill" is joined to "Ada Quill" if some documents have both, and the corpus has no rival such as "Ada C. Quill".
CREATE OR REPLACE TEMP TABLE middles AS
WITH long AS MATERIALIZED (
    SELECT DISTINCT text_hash, key, plain_key, middle FROM keyed WHERE plain_key IS NOT NULL
),
counted AS (
    SELECT long.key, long.plain_key, min(middle) AS middle, count(*) AS documents, count(plain.key) AS shared
    FROM long LEFT JOIN (SELECT DISTINCT text_hash, key FROM keyed WHERE key IN (SELECT plain_key FROM long)) AS plain
        ON (plain.text_hash, plain.key) = (long.text_hash, long.plain_key)
    GROUP BY long.key, long.plain_key
),
agreed AS (
    FROM counted
    QUALIFY sum(documents) OVER (PARTITION BY plain_key, middle) >= 0.9 * sum(documents) OVER (PARTITION BY plain_key)
        AND 20 * sum(shared) OVER (PARTITION BY plain_key, middle) >= sum(documents) OVER (PARTITION BY plain_key, middle)
)
SELECT key, min(plain_key) AS plain_key FROM agreed GROUP BY key;

CREATE OR REPLACE TEMP TABLE options AS
SELECT
    text_hash, concept_id, type, short_key, coalesce(middles.plain_key, own_key) AS long_key,
    sum(candidate.weight) AS weight, bool_or(candidate.is_introduced) AS is_introduced, bool_or(candidate.is_defined) AS is_defined
FROM (
    SELECT *, if(candidate.key IN (FROM namesakes), coalesce(candidate.company_key, candidate.key), candidate.key) AS own_key
    FROM (SELECT text_hash, concept_id, type, key AS short_key, unnest(candidates) AS candidate FROM keyed)
)
LEFT JOIN middles ON middles.key = own_key
WHERE long_key <> short_key
GROUP BY ALL;

-- Learn what each short form usually stands for, from the documents in which it has only one possible
-- meaning or is defined.
CREATE OR REPLACE TEMP TABLE meanings AS
SELECT short_key, long_key, count(DISTINCT text_hash) AS documents
FROM (
    SELECT text_hash, short_key, arg_max(long_key, (is_defined, long_key)) AS long_key
    FROM options
    GROUP BY text_hash, concept_id, type, short_key
    HAVING bool_or(is_defined) OR count(*) = 1 AND bool_and(is_introduced)
)
GROUP BY ALL;

CREATE OR REPLACE TEMP TABLE short_forms AS
WITH used AS (
    SELECT
        key AS short_key, 2 * count(*) FILTER (is_plainly_short) > count(*) AS is_plainly_short,
        count(*) AS documents, bool_or(type = 'person') AS is_person,
        count(*) FILTER (list_bool_or([one.is_introduced FOR one IN candidates])) AS explained
    FROM keyed
    WHERE outer_uses > 0 AND key IN (SELECT short_key FROM options)
    GROUP BY key
),
usual AS (
    SELECT short_key, arg_max(long_key, (documents, long_key)) AS long_key, max(documents) AS n_usual, sum(documents) AS n_sure
    FROM meanings
    GROUP BY short_key
)
SELECT
    short_key,
    -- A usual meaning must be confirmed by a fair share of the documents that use the short form. A famous acronym is
    -- seldom spelled out, so it is also enough that a third of the documents with the long form confirm it.
    CASE WHEN n_usual >= 3 AND n_usual >= 0.9 * n_sure
        AND (50 * n_usual >= documents OR NOT is_person AND 3 * n_usual >= long_documents) THEN long_key
    END AS usual_key,
    n_usual
FROM used LEFT JOIN usual USING (short_key)
LEFT JOIN (SELECT key AS long_key, count(*) AS long_documents FROM keyed GROUP BY key) USING (long_key)
-- Keep only the names that really are short forms. "Senate" seldom comes after a longer name such as "Ohio Senate", so
-- it is a name in its own right.
WHERE is_plainly_short OR 2 * explained >= documents OR usual_key IS NOT NULL AND 10 * n_usual >= documents;

CREATE OR REPLACE TEMP TABLE choices AS
WITH weighed AS (
    SELECT text_hash, concept_id, type, long_key, weight * cbrt(1 + coalesce(documents, 0)) AS score
    FROM options JOIN short_forms USING (short_key) LEFT JOIN meanings USING (short_key, long_key)
    UNION ALL
    -- The corpus's usual meaning competes with the document's own longer names. A document may open with "President
    -- Quill" and give only his daughter's name in full, further down.
    SELECT text_hash, concept_id, type, usual_key, if(bool_or(is_introduced), 0.3, 2) * cbrt(1 + n_usual)
    FROM options JOIN short_forms USING (short_key)
    WHERE usual_key IS NOT NULL
    GROUP BY text_hash, concept_id, type, usual_key, n_usual
)
SELECT text_hash, concept_id, type, arg_max(long_key, (score, long_key)) AS long_key FROM weighed GROUP BY ALL;

-- A longer name may itself be short for a third, as with "Quill", "Van Quill" and "Ada Van Quill", so
-- two steps are followed.
CREATE OR REPLACE TEMP TABLE roots AS
WITH sizes AS MATERIALIZED (SELECT key, count(*) AS documents FROM keyed GROUP BY key),
-- A name of several words stays one name, even if some documents give it a different type.
retyped AS (
    SELECT key, arg_max(key, (documents, key)) OVER (PARTITION BY concept_id) AS root
    FROM (SELECT DISTINCT concept_id, key FROM keyed WHERE contains(spelling, ' ')) JOIN sizes USING (key)
),
steps AS MATERIALIZED (
    SELECT key, arg_min(root, (precedence, root)) AS root
    FROM (
        SELECT key, plain_key AS root, 1 AS precedence FROM middles
        UNION ALL
        SELECT short_key, usual_key, 2 FROM short_forms WHERE usual_key IS NOT NULL
        UNION ALL
        SELECT key, root, 3 FROM retyped WHERE key <> root
    )
    GROUP BY key
)
SELECT first.key, coalesce(second.root, first.root) AS root
FROM steps AS first LEFT JOIN steps AS second ON second.key = first.root;

CREATE OR REPLACE TEMP TABLE resolved AS
WITH chosen AS MATERIALIZED (
    SELECT text_hash, key, max(long_key) AS long_key FROM choices JOIN keyed USING (text_hash, concept_id, type) GROUP BY ALL
),
linked AS (
    SELECT keyed.* EXCLUDE (candidates), coalesce(second.long_key, first.long_key, keyed.key) AS long_key
    FROM keyed
    LEFT JOIN chosen AS first USING (text_hash, key)
    LEFT JOIN chosen AS second ON (second.text_hash, second.key) = (keyed.text_hash, first.long_key)
)
SELECT
    doc_id, run_id, concept_id, type, spelling, uses, outer_uses, coalesce(root, long_key) AS root,
    coalesce(root, long_key) = linked.key AS is_full,
    -- A surname is unresolved if other documents show whom it stands for, but this document does not.
    is_full AND type = 'person' AND is_plainly_short AND linked.key IN (SELECT short_key FROM meanings) AS is_unresolved
FROM linked LEFT JOIN roots ON roots.key = long_key JOIN kept USING (text_hash);

DROP VIEW keyed;
DROP TABLE namesakes;
DROP TABLE middles;
DROP TABLE options;
DROP TABLE meanings;
DROP TABLE short_forms;
DROP TABLE choices;
