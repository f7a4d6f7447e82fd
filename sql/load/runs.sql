-- Load one corpus's runs.
--
-- Reads: history.
-- Leaves: rows in runs.

INSERT INTO runs BY NAME SELECT getvariable('corpus') AS corpus, * FROM history;
