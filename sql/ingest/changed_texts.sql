-- Find the stored records with no id or URL whose file has another text in their place, and pair each with that text. A
-- pair may be two versions of a whole file, two rows with the same title and date, or two records at the same position
-- in a file that a newer version of its reader has read again.
--
-- Reads: new_records, readings, stored_records, all_texts.
-- Leaves: only its result.

WITH old AS MATERIALIZED (
    SELECT stored_records.*, is_read_anew
    FROM stored_records ANTI JOIN new_records USING (source, text_hash)
    JOIN readings USING (source)
    WHERE key LIKE 'text:%' AND stored_records.content = last_content
),
new AS MATERIALIZED (
    FROM new_records
    ANTI JOIN (FROM stored_records JOIN readings USING (source) WHERE stored_records.content = last_content AND status <> 'superseded')
        USING (source, text_hash)
    WHERE key LIKE 'text:%'
),
pairs AS MATERIALIZED (
    SELECT
        source, member, new.ordinal, old.key, new.key AS new_key, old.text_hash, new.text_hash AS new_hash,
        is_read_anew, is_read_anew AND old.content = new.content AS is_same_file
    FROM old JOIN new USING (source, member, position)
    WHERE position = '' OR is_read_anew
    UNION ALL
    -- A title that several changed rows share, such as "Letters", does not show which row replaced which.
    SELECT source, member, new.ordinal, old.key, new.key, old.text_hash, new.text_hash, false, false
    FROM old JOIN new USING (source, member, title)
    WHERE old.position <> '' AND NOT is_read_anew AND old.published IS NOT DISTINCT FROM new.published
    QUALIFY count(*) OVER (PARTITION BY source, member, title, old.published) = 1
),
texts AS MATERIALIZED (
    SELECT DISTINCT ON (text_hash) text_hash, text
    FROM all_texts SEMI JOIN (SELECT unnest([text_hash, new_hash]) AS text_hash FROM pairs) USING (text_hash)
)
SELECT pairs.*, old.text AS old_text, new.text AS new_text
FROM pairs JOIN texts AS old USING (text_hash) JOIN texts AS new ON new.text_hash = new_hash;
