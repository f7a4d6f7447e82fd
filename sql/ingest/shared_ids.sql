-- Find the ids of newly read records that are used for several different texts or keys, and list every record that has one.
--
-- Reads: new_records, readings, stored_records, removed, all_texts.
-- Leaves: only its result, in the order that `settle_keys` wants.

WITH with_ids AS (
    SELECT * EXCLUDE (is_open), if(is_open, ordinal, NULL) AS open_ordinal, 2 AS precedence
    FROM new_records
    WHERE key LIKE 'id:%'
    UNION ALL BY NAME
    SELECT *, if(status = 'kept', 0, 1) AS precedence
    FROM stored_records ANTI JOIN removed USING (source)
    WHERE key LIKE 'id:%'
),
shared AS (
    SELECT id
    FROM with_ids
    GROUP BY ALL
    HAVING count(open_ordinal) > 0 AND (min(text_hash) <> max(text_hash) OR min(key) <> max(key))
),
texts AS (
    SELECT DISTINCT ON (text_hash) text_hash, text
    FROM all_texts SEMI JOIN (FROM with_ids SEMI JOIN shared USING (id)) USING (text_hash)
)
SELECT
    id, key, source, text, title, url, meta,
    revised IS NOT NULL AS has_change_time,
    coalesce(trust_ids, false) AS has_named_key,
    open_ordinal AS ordinal
FROM with_ids SEMI JOIN shared USING (id)
JOIN texts USING (text_hash)
LEFT JOIN (SELECT source, trust_ids FROM readings) USING (source)
ORDER BY id, open_ordinal IS NOT NULL, precedence, source, with_ids.ordinal;
