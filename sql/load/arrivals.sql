-- For each concept of one corpus, load the id of the run that first brought it in.
--
-- Reads: arrived.
-- Leaves: rows in arrivals.

DELETE FROM arrivals WHERE corpus = getvariable('corpus');
INSERT INTO arrivals SELECT getvariable('corpus'), concept_id, run_id FROM arrived;
