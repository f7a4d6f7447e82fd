-- Give each newly read record its key: its page id; else an id that is unique in its file and no
-- mere row counter; else a URL that is unique in its file; else its text.
--
-- Reads: entries (what the readers yielded), readings (the file behind each).
-- Leaves: new_records.

CREATE TEMP TABLE new_records AS
WITH read AS (
    SELECT entries.*, readings.source, readings.content, readings.trust_ids
    FROM entries JOIN readings USING (reading)
    WHERE kind = 'record'
),
-- Row numbers are small, distinct integers. Two files that both have a row 1 hold two documents.
counters AS (
    SELECT reading, member
    FROM read
    WHERE id IS NOT NULL AND NOT trust_ids
    GROUP BY ALL
    HAVING bool_and(regexp_full_match(id, '\d{1,15}(\.0)?'))
        AND count(DISTINCT try_cast(id AS DOUBLE)) = count(DISTINCT id)
        AND (min(try_cast(id AS DOUBLE)) <= 1 OR max(try_cast(id AS DOUBLE)) <= 2 * count(*))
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
    source, content, r.member, position, ordinal,
    CASE
        WHEN page IS NOT NULL AND shared_page.name IS NULL THEN 'page:' || page
        WHEN id IS NOT NULL AND shared_id.name IS NULL AND counters.reading IS NULL THEN 'id:' || id
        WHEN url IS NOT NULL AND shared_url.name IS NULL THEN 'url:' || url
        ELSE 'text:' || text_hash
    END AS key,
    text_hash, n_words, id, title, url, published, revised, meta
FROM read AS r
LEFT JOIN counters ON counters.reading = r.reading AND counters.member = r.member
LEFT JOIN shared_names AS shared_page
    ON shared_page.reading = r.reading AND shared_page.member = r.member
    AND shared_page.name = 'page:' || page
LEFT JOIN shared_names AS shared_id
    ON shared_id.reading = r.reading AND shared_id.member = r.member AND shared_id.name = 'id:' || id
LEFT JOIN shared_names AS shared_url
    ON shared_url.reading = r.reading AND shared_url.member = r.member
    AND shared_url.name = 'url:' || url;
