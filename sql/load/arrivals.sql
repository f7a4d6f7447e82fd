-- Load the run that brought each of one corpus's concepts.
--
-- Reads: arrived.
-- Leaves: rows in arrivals.

DELETE FROM arrivals WHERE corpus = getvariable('corpus');
INSERT INTO arrivals SELECT getvariable('corpus'), concept_id, run_id FROM arrived;
