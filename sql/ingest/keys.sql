-- Give each newly read record its key: the one that it had at the last reading; else its page id; else
-- an id that is unique in its file and no mere row counter; else a URL that is unique in its file; else
-- its text. Where `is_open`, nerpipe/ingest/identity.py has the last word.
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
-- A superseded one is judged again: an earlier release may have mistaken it for another outlet's.
held_before AS (
    SELECT source, member, text_hash, id, url, min(key) AS key
    FROM earlier
    WHERE status <> 'superseded'
    GROUP BY ALL
),
-- Row numbers are small, distinct integers. Two files that both have a row 1 hold two documents.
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
            -- Ids that were keys stay keys, however many rows the file gains.
            AND (any_value(source), member) NOT IN (SELECT (source, member) FROM earlier WHERE key LIKE 'id:%')
        )
),
-- A name that two different texts of one file share identifies neither.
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
