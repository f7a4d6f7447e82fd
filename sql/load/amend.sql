-- Delete the mentions that are gone. In those that stay, correct group_id and is_boilerplate, since these two columns
-- depend on the whole corpus.
--
-- Reads: gone, flipped, regrouped, stale_groups, undated, wanted_mentions, is_ours, group_of, is_within.
-- Leaves: tallied; rows in new_dates; changed rows in mentions.

DELETE FROM mentions WHERE is_ours(corpus, model) AND doc_id IN (SELECT doc_id FROM gone);

UPDATE mentions
SET group_id = group_of(surface, plain_id, name_id)
FROM regrouped
WHERE is_ours(corpus, model) AND mentions.concept_id = regrouped.concept_id
    AND group_id <> group_of(surface, plain_id, name_id);

UPDATE mentions
SET is_boilerplate = is_within(start_char, end_char, ranges)
FROM flipped
WHERE is_ours(corpus, model) AND mentions.doc_id = flipped.doc_id AND mentions.sentence_start = flipped.sentence_start;

DELETE FROM group_changes WHERE group_id IN (FROM stale_groups);
DELETE FROM type_changes WHERE group_id IN (FROM stale_groups);

CREATE OR REPLACE TEMP TABLE tallied AS
SELECT doc_id, group_id, type, is_boilerplate
FROM mentions
WHERE is_ours(corpus, model) AND (doc_id IN (SELECT doc_id FROM flipped) OR group_id IN (FROM stale_groups));

INSERT INTO new_dates
SELECT concept_id, group_id, label, min(published), max(published)
FROM mentions SEMI JOIN undated USING (concept_id) JOIN wanted_mentions USING (doc_id)
WHERE is_ours(corpus, model)
GROUP BY ALL;
