-- Pick out the mentions that are about to be deleted or changed, so that their old counts can be subtracted.
--
-- Reads: mentions, gone, flipped, regrouped, is_ours.
-- Leaves: tallied, undated.

CREATE OR REPLACE TEMP TABLE tallied AS
SELECT doc_id, concept_id, group_id, type, is_boilerplate
FROM mentions
WHERE is_ours(corpus, model) AND doc_id IN (SELECT doc_id FROM gone UNION SELECT doc_id FROM flipped);

-- A count can be subtracted, but a first or last date can't. These concepts may lose such a date, so
-- their dates are looked up again.
CREATE OR REPLACE TEMP TABLE undated AS
SELECT concept_id FROM regrouped
UNION
SELECT concept_id
FROM tallied JOIN gone USING (doc_id) JOIN nerpipe.internal.dates USING (concept_id, group_id)
WHERE result = getvariable('result') AND (published IS NULL OR published IN (first_seen, last_seen));
