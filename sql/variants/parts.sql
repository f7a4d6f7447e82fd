-- Save each spelling's group as part_id, before the user's edits merge some of the groups.
--
-- Reads: members.
-- Leaves: members, changed.

ALTER TABLE members ADD COLUMN part_id BIGINT;
UPDATE members SET part_id = group_id;
