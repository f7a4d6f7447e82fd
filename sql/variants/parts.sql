-- Note each spelling's group, before a user's edits merge some.
--
-- Reads: members.
-- Leaves: members, changed.

ALTER TABLE members ADD COLUMN part_id BIGINT;
UPDATE members SET part_id = group_id;
