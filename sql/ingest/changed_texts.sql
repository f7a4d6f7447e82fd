-- Records with no id or URL whose place in their file now holds another text: whole files, and any
-- record that a newer reader has read anew.
--
-- Reads: new_records, readings, stored_records, all_texts.
-- Leaves: only its result.

WITH pairs AS MATERIALIZED (
    SELECT
        source, member, new.ordinal, old.key, old.text_hash, new.text_hash AS new_hash, is_read_anew,
        is_read_anew AND old.content = new.content AS is_same_file
    FROM (FROM stored_records ANTI JOIN new_records USING (source, text_hash)) AS old
    JOIN (FROM new_records WHERE is_open AND key LIKE 'text:%') AS new USING (source, member, position)
    JOIN (SELECT source, is_read_anew, last_content FROM readings) USING (source)
    WHERE old.key LIKE 'text:%' AND old.content = last_content AND (position = '' OR is_read_anew)
),
texts AS MATERIALIZED (
    SELECT DISTINCT ON (text_hash) text_hash, text
    FROM all_texts SEMI JOIN (SELECT unnest([text_hash, new_hash]) AS text_hash FROM pairs) USING (text_hash)
)
SELECT pairs.*, old.text AS old_text, new.text AS new_text
FROM pairs JOIN texts AS old USING (text_hash) JOIN texts AS new ON new.text_hash = new_hash;
