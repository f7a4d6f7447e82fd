-- Merge `new_records` into the stored catalogue, leave out the `removed` sources, and decide which records are
-- documents. Nothing here depends on the order in which files were read.
--
-- Reads: new_records, edited, misread, moved, entries, readings, removed, stored_records, stored_rejects,
--   stored_titles.
-- Leaves: records, outcomes, rejects, titles, and the macro in_number_order.

-- Pad the numbers in a path with zeros, so that "day9" sorts before "day10".
CREATE TEMP MACRO in_number_order(path) AS
regexp_replace(regexp_replace(path, '\d+', '000000000000\0', 'g'), '0*(\d{12})', '\1', 'g');

CREATE TEMP TABLE records AS
WITH candidates AS (
    -- The earlier records of a file that was overwritten are kept, except those that have just been read from it again.
    SELECT
        old.* EXCLUDE (doc_id, status, filename, key),
        if(edited.source IS NULL, old.key, 'edited:' || edited.new_key) AS key,
        false AS is_new
    FROM stored_records AS old
    ANTI JOIN removed USING (source)
    ANTI JOIN readings USING (source, content)  -- The same bytes have been read again, with other options.
    ANTI JOIN new_records AS same_key USING (source, key)
    ANTI JOIN new_records AS same_text USING (source, text_hash)
    -- The records of a renamed file have just been read under its new name.
    ANTI JOIN moved USING (source, content)
    ANTI JOIN misread USING (source, text_hash)
    LEFT JOIN edited ON edited.source = old.source AND edited.member = old.member AND edited.text_hash = old.text_hash
    UNION ALL BY NAME
    SELECT *, true AS is_new FROM new_records
),
-- The newest version of a document wins. In a tie the later path wins, because the files of a feed are named by date.
versions AS (
    SELECT
        *,
        row_number() OVER newest_first = 1 AS is_newest,
        first_value(text_hash) OVER newest_first AS newest_text
    FROM candidates
    -- An edited record's earlier text is kept only while the text that replaced it is still in the catalogue.
    WHERE key NOT LIKE 'edited:%' OR (source, key) IN (SELECT (source, 'edited:' || key) FROM candidates)
    WINDOW newest_first AS (
        PARTITION BY replace(key, 'edited:text:', 'text:')
        ORDER BY
            key LIKE 'edited:%',
            coalesce(revised, published::TIMESTAMP) DESC NULLS LAST,
            in_number_order(source) DESC, in_number_order(member) DESC, text_hash,
            title, url, meta, id, source, ordinal
    )
),
-- Where several documents have the same text, the one that was published first stands for them all.
copies AS (
    SELECT
        *,
        first_value(key) OVER (
            PARTITION BY newest_text
            ORDER BY is_newest DESC, key LIKE 'text:%', published NULLS LAST, key
        ) AS document_key
    FROM versions
)
SELECT
    * EXCLUDE (is_new, is_newest, newest_text, document_key),
    ('0x' || left(md5(document_key), 15))::BIGINT AS doc_id,
    CASE
        WHEN text_hash <> newest_text THEN 'superseded'
        WHEN is_newest AND key = document_key THEN 'kept'
        ELSE 'duplicate'
    END AS status,
    is_new
FROM copies;

-- Count the outcomes for the run's record. A text that the corpus already had counts as unchanged if it came from the
-- same file, and otherwise as a duplicate.
CREATE TEMP TABLE outcomes AS
SELECT
    CASE
        WHEN new.status = 'superseded' THEN 'superseded'
        WHEN new.status = 'kept' AND document.text_hash IS NULL THEN 'kept'
        WHEN own.text_hash IS NOT NULL THEN 'unchanged'
        ELSE 'duplicate'
    END AS outcome,
    count(*) AS n
FROM records AS new
LEFT JOIN (FROM stored_records WHERE status = 'kept') AS document ON document.text_hash = new.text_hash
LEFT JOIN (FROM stored_records WHERE status = 'kept') AS own
    ON own.source = new.source AND own.text_hash = new.text_hash AND own.key = new.key
WHERE is_new
GROUP BY ALL
UNION ALL
SELECT 'replaced', count(*)
FROM (FROM stored_records WHERE status = 'kept')
ANTI JOIN removed USING (source)
ANTI JOIN (FROM records WHERE status = 'kept') USING (text_hash)
UNION ALL
-- A record is restored when the version that superseded it has been removed, or has been given an earlier date.
SELECT 'restored', count(*)
FROM (FROM records WHERE status = 'kept' AND NOT is_new)
ANTI JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash);

ALTER TABLE records DROP COLUMN is_new;

CREATE TEMP TABLE rejects AS
SELECT source, position, reason
FROM stored_rejects ANTI JOIN removed USING (source) ANTI JOIN moved USING (source) ANTI JOIN readings USING (source)
UNION ALL
SELECT source, position, reason FROM entries JOIN readings USING (reading) WHERE kind = 'rejected';

CREATE TEMP TABLE titles AS
WITH new_titles AS (
    SELECT source, title, target, title_key
    FROM entries JOIN readings USING (reading)
    WHERE kind = 'title'
)
SELECT source, title, target, title_key
FROM stored_titles ANTI JOIN removed USING (source) ANTI JOIN new_titles USING (source, title)
UNION ALL
FROM new_titles;
