-- Find the run that first brought in each concept. That is the run of its oldest document, whichever model is used. The
-- previous statistics are consulted too, because all of a concept's documents may have been edited since.
--
-- Reads: counts, known_concepts.
-- Leaves: arrivals.

CREATE OR REPLACE TEMP TABLE arrivals AS
SELECT concept_id, least(counts.run_id, known_concepts.run_id) AS run_id
FROM counts LEFT JOIN known_concepts USING (concept_id);
