-- Put the keys that the rules have settled on the newly read records.
--
-- Reads: new_records, settled.
-- Leaves: new_records.

UPDATE new_records SET key = settled.key
FROM settled
WHERE settled.source = new_records.source AND settled.ordinal = new_records.ordinal;

ALTER TABLE new_records DROP COLUMN is_open;
