-- Give the newly read records the final keys that nerpipe/ingest/keying.py has settled on.
--
-- Reads: new_records, settled.
-- Leaves: new_records.

UPDATE new_records SET key = settled.key
FROM settled
WHERE settled.source = new_records.source AND settled.ordinal = new_records.ordinal;

ALTER TABLE new_records DROP COLUMN is_open;
