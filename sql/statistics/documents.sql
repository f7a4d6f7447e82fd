-- List the corpus's documents, each with its outlet and the run that brought its text.
--
-- Reads: stored_records, known_documents, the variable outlet_columns.
-- Leaves: host_of, kept, document_arrivals.

CREATE TEMP MACRO host_of(url) AS nullif(lower(regexp_extract(url, '(?i)^https?://(?:[^/@]*@)?(?:www\d?\.)?([^/:?#]+)', 1)), '');

CREATE TEMP TABLE kept AS
WITH columns AS MATERIALIZED (
    SELECT text_hash, unnest(map_entries(from_json(meta, '"MAP(VARCHAR, VARCHAR)"')), recursive := true)
    FROM stored_records
    WHERE status = 'kept'
),
preferences AS (
    SELECT key, list_position(getvariable('outlet_columns'), lower(regexp_replace(key, '[^\pL\pN]', '', 'g'))) AS preference
    FROM (SELECT DISTINCT key FROM columns)
),
outlets AS (
    SELECT text_hash, min((preference, key, trim(value)))[3] AS named
    FROM columns JOIN preferences USING (key)
    WHERE preference IS NOT NULL
    GROUP BY ALL
)
SELECT
    text_hash, doc_id, published, n_words,
    coalesce(host_of(named), nullif(named, ''), host_of(url)) AS outlet,
    coalesce(run_id, getvariable('run_id'))::INTEGER AS run_id
FROM stored_records LEFT JOIN (SELECT text_hash, run_id FROM known_documents) USING (text_hash) LEFT JOIN outlets USING (text_hash)
WHERE status = 'kept';

CREATE TEMP TABLE document_arrivals AS SELECT text_hash, run_id, outlet FROM kept;
