-- Find the texts that the previous statistics counted and that have since left, and the texts that are still to be counted.
--
-- A shard never changes, so a text in the same shard has the same mentions as before.
--
-- Reads: extracted, texts, kept, last_counted.
-- Leaves: counted, leaving, arriving.

CREATE OR REPLACE TEMP TABLE counted AS
SELECT text_hash, parse_filename(filename) AS shard FROM extracted SEMI JOIN kept USING (text_hash);

CREATE OR REPLACE TEMP TABLE leaving AS
SELECT text_hash, shard FROM last_counted ANTI JOIN counted USING (text_hash, shard);

CREATE OR REPLACE TEMP TABLE arriving AS
SELECT text_hash, shard, parse_filename(filename) AS text_shard, n_chars, run_id
FROM counted ANTI JOIN last_counted USING (text_hash, shard)
JOIN texts USING (text_hash)
JOIN kept USING (text_hash);
