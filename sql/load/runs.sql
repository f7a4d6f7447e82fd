-- Load one corpus's runs.
--
-- Reads: history.
-- Leaves: rows in runs.

DELETE FROM runs WHERE corpus = getvariable('corpus');

INSERT INTO runs BY NAME SELECT getvariable('corpus') AS corpus, * FROM history;
