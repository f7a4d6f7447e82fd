-- Work out how one result (one model's mentions in one corpus) differs from what the database holds of it.
--
-- Reads: counted, stored_records, members, boilerplate, and the tables of the schema internal.
-- Leaves: wanted_mentions, gone, fresh, groups, regrouped, stale_groups, flipped; the macros group_of, is_ours
--   and is_within; and the empty group_changes, type_changes and new_dates, which tally.sql fills.

CREATE OR REPLACE TEMP MACRO is_ours(corpus, model) AS corpus = getvariable('corpus') AND model = getvariable('model');

CREATE OR REPLACE TEMP TABLE wanted_mentions AS
SELECT doc_id, text_hash, shard, published
FROM counted JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash);

CREATE OR REPLACE TEMP TABLE gone AS
SELECT * EXCLUDE (result) FROM nerpipe.internal.loaded_mentions WHERE result = getvariable('result')
EXCEPT FROM wanted_mentions;

CREATE OR REPLACE TEMP TABLE fresh AS
FROM wanted_mentions
EXCEPT SELECT * EXCLUDE (result) FROM nerpipe.internal.loaded_mentions WHERE result = getvariable('result');

-- A concept is in one group, unless its capitalised spellings are a name. Then it is in two: "Windows" is in the group
-- name_id, and "windows" is in the group plain_id.
CREATE OR REPLACE TEMP TABLE groups AS
SELECT concept_id, coalesce(plain, name) AS plain_id, coalesce(name, plain) AS name_id
FROM (
    SELECT concept_id, min(group_id) FILTER (NOT is_capitalised) AS plain, min(group_id) FILTER (is_capitalised) AS name
    FROM members
    GROUP BY ALL
);

CREATE OR REPLACE TEMP MACRO group_of(surface, plain_id, name_id) AS
CASE WHEN plain_id = name_id THEN plain_id WHEN has_capital(surface) THEN name_id ELSE plain_id END;

CREATE OR REPLACE TEMP TABLE regrouped AS
SELECT now.*, [now.plain_id, now.name_id, was.plain_id, was.name_id] AS concerned
FROM groups AS now JOIN nerpipe.internal.concept_groups AS was USING (concept_id)
WHERE result = getvariable('result') AND (now.plain_id <> was.plain_id OR now.name_id <> was.name_id);

-- A group that gains or loses a concept is counted again from scratch. Its number of documents can't simply be
-- adjusted, because two of its concepts may occur in the same document.
CREATE OR REPLACE TEMP TABLE stale_groups AS SELECT DISTINCT unnest(concerned) AS group_id FROM regrouped;

CREATE OR REPLACE TEMP MACRO is_within(first, stop, ranges) AS
CASE WHEN ranges IS NULL THEN false ELSE list_bool_or([first < r.end_char AND r.start_char < stop FOR r IN ranges]) END;

-- In the documents that stay, find the sentences whose boilerplate has changed.
CREATE OR REPLACE TEMP TABLE flipped AS
SELECT doc_id, sentence_start, boilerplate.ranges
FROM boilerplate
FULL JOIN (FROM nerpipe.internal.boilerplate WHERE result = getvariable('result')) AS was USING (doc_id, sentence_start)
WHERE boilerplate.ranges IS DISTINCT FROM was.ranges
    AND doc_id IN (SELECT doc_id FROM wanted_mentions ANTI JOIN fresh USING (doc_id));

CREATE OR REPLACE TEMP TABLE group_changes AS SELECT * EXCLUDE (result) FROM nerpipe.internal.group_counts LIMIT 0;
CREATE OR REPLACE TEMP TABLE type_changes AS SELECT * EXCLUDE (result) FROM nerpipe.internal.group_types LIMIT 0;
CREATE OR REPLACE TEMP TABLE new_dates AS SELECT * EXCLUDE (result) FROM nerpipe.internal.dates LIMIT 0;
