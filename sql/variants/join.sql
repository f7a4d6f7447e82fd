-- Merge groups along `links`. The meaning would drift along a chain of links, so a group that is itself linked to
-- another takes no groups in.
--
-- Reads: members, links.
-- Leaves: members, changed.

UPDATE members
SET
    group_id = to_id,
    term = step.term,
    is_name = step.is_name,
    joined_to = coalesce(members.joined_to, step.spelling),
    reason = coalesce(members.reason, step.reason),
    evidence = if(members.reason IS NULL, step.evidence, members.evidence)
FROM (
    SELECT links.*, head.term, head.spelling, head.is_name
    FROM links JOIN members AS head ON head.group_id = to_id AND head.reason IS NULL
    WHERE to_id NOT IN (SELECT from_id FROM links)
) AS step
WHERE members.group_id = from_id;
