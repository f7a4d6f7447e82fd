-- Record in the schema `internal` what the database holds of one result (one model's mentions in one
-- corpus) after this load.
--
-- Reads: gone, fresh, groups, boilerplate, stale_groups, undated, group_changes, type_changes, new_dates.
-- Leaves: rows in loaded_mentions, concept_groups, boilerplate, group_counts, group_types and dates. It adds the
--   stored figures to group_changes, type_changes and new_dates.

DELETE FROM nerpipe.internal.loaded_mentions WHERE result = getvariable('result') AND doc_id IN (SELECT doc_id FROM gone);
INSERT INTO nerpipe.internal.loaded_mentions SELECT getvariable('result'), * FROM fresh;

DELETE FROM nerpipe.internal.concept_groups WHERE result = getvariable('result');
INSERT INTO nerpipe.internal.concept_groups SELECT getvariable('result'), * FROM groups;

DELETE FROM nerpipe.internal.boilerplate WHERE result = getvariable('result');
INSERT INTO nerpipe.internal.boilerplate SELECT getvariable('result'), doc_id, sentence_start, ranges FROM boilerplate;

INSERT INTO group_changes
SELECT * EXCLUDE (result) FROM nerpipe.internal.group_counts ANTI JOIN stale_groups USING (group_id)
WHERE result = getvariable('result');
DELETE FROM nerpipe.internal.group_counts WHERE result = getvariable('result');
INSERT INTO nerpipe.internal.group_counts
SELECT getvariable('result'), group_id, sum(COLUMNS(* EXCLUDE (group_id)))
FROM group_changes
GROUP BY group_id
HAVING sum(uses) <> 0;

INSERT INTO type_changes
SELECT * EXCLUDE (result) FROM nerpipe.internal.group_types ANTI JOIN stale_groups USING (group_id)
WHERE result = getvariable('result');
DELETE FROM nerpipe.internal.group_types WHERE result = getvariable('result');
INSERT INTO nerpipe.internal.group_types
SELECT getvariable('result'), group_id, type, sum(uses) FROM type_changes GROUP BY group_id, type HAVING sum(uses) <> 0;

INSERT INTO new_dates
SELECT * EXCLUDE (result) FROM nerpipe.internal.dates ANTI JOIN undated USING (concept_id)
WHERE result = getvariable('result');
DELETE FROM nerpipe.internal.dates WHERE result = getvariable('result');
INSERT INTO nerpipe.internal.dates
SELECT getvariable('result'), concept_id, group_id, label, min(first_seen), max(last_seen) FROM new_dates GROUP BY ALL;
