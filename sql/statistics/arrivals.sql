-- The run that brought each concept. Its oldest document tells that under any model, and the last
-- statistics remember a concept whose documents have all been edited since.
--
-- Reads: counts, known_concepts.
-- Leaves: arrivals.

CREATE OR REPLACE TEMP TABLE arrivals AS
SELECT concept_id, least(counts.run_id, known_concepts.run_id) AS run_id
FROM counts LEFT JOIN known_concepts USING (concept_id);
