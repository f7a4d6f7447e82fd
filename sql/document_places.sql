-- Find where each document whose text is in `failed` came from: its file, and its position in that file.
--
-- Reads: stored_records, failed.
-- Leaves: only its result.

SELECT text_hash, concat_ws(', ', source, nullif(member, ''), nullif(position, ''))
FROM stored_records SEMI JOIN failed USING (text_hash)
WHERE status = 'kept';
