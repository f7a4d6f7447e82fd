-- Give each newly read record the key that identifies it. The key is the first of these that the record has:
--   1. the key that it had when its file was last read;
--   2. its page id;
--   3. an id that is unique in its file and is not just a row number;
--   4. a URL that is unique in its file;
--   5. the hash of its text.
-- Where `is_open` is true the key is provisional, and nerpipe/ingest/identity.py may still change it.
--
-- Reads: entries (what the readers yielded), readings (the file behind each), stored_records.
-- Leaves: new_records.

CREATE TEMP TABLE new_records AS
WITH read AS (
    SELECT entries.*, readings.source, readings.content, readings.trust_ids
    FROM entries JOIN readings USING (reading)
    WHERE kind = 'record'
),
earlier AS (
    FROM stored_records SEMI JOIN (FROM readings WHERE keeps_keys) USING (source)
),
-- A superseded record does not keep its key, because an earlier release may have mistaken it for another outlet's record.
held_before AS (
    SELECT source, member, text_hash, id, url, min(key) AS key
    FROM earlier
    WHERE status <> 'superseded'
    GROUP BY ALL
),
-- Find the files whose ids are just row numbers, which are small, distinct integers. Those can't be keys, because row 1
-- of one file and row 1 of another are different documents.
counters AS (
    SELECT reading, member
    FROM read
    WHERE id IS NOT NULL AND NOT trust_ids
    GROUP BY ALL
    HAVING bool_and(regexp_full_match(id, '\d{1,15}(\.0)?'))
        AND count(DISTINCT try_cast(id AS DOUBLE)) = count(DISTINCT id)
        AND min(try_cast(id AS DOUBLE)) < 100
        AND (
            min(try_cast(id AS DOUBLE)) <= 1
            OR max(try_cast(id AS DOUBLE)) <= 2 * count(*)
            -- Ids that have already served as keys stay keys, however many rows the file gains.
            AND (any_value(source), member) NOT IN (SELECT (source, member) FROM earlier WHERE key LIKE 'id:%')
        )
),
-- A page id, an id or a URL that two different texts of one file share identifies neither of them.
shared_names AS (
    SELECT reading, member, name
    FROM (
        SELECT reading, member, text_hash, unnest(['page:' || page, 'id:' || id, 'url:' || url]) AS name
        FROM read
    )
    WHERE name IS NOT NULL
    GROUP BY ALL
    HAVING min(text_hash) <> max(text_hash)
)
SELECT
    r.source, content, r.member, position, ordinal,
    CASE
        WHEN held.key IS NOT NULL THEN held.key
        WHEN page IS NOT NULL AND shared_page.name IS NULL THEN 'page:' || page
        WHEN r.id IS NOT NULL AND shared_id.name IS NULL AND counters.reading IS NULL THEN 'id:' || r.id
        WHEN r.url IS NOT NULL AND shared_url.name IS NULL THEN 'url:' || r.url
        ELSE 'text:' || r.text_hash
    END AS key,
    r.text_hash, n_words, r.id, title, r.url, published, revised, meta, held.key IS NULL AS is_open
FROM read AS r
LEFT JOIN held_before AS held
    ON held.source = r.source AND held.member = r.member AND held.text_hash = r.text_hash
    AND held.id IS NOT DISTINCT FROM r.id AND held.url IS NOT DISTINCT FROM r.url
LEFT JOIN counters ON counters.reading = r.reading AND counters.member = r.member
LEFT JOIN shared_names AS shared_page
    ON shared_page.reading = r.reading AND shared_page.member = r.member
    AND shared_page.name = 'page:' || page
LEFT JOIN shared_names AS shared_id
    ON shared_id.reading = r.reading AND shared_id.member = r.member AND shared_id.name = 'id:' || r.id
LEFT JOIN shared_names AS shared_url
    ON shared_url.reading = r.reading AND shared_url.member = r.member
    AND shared_url.name = 'url:' || r.url;
