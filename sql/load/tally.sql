-- Count the mentions in `tallied` by group. The counts are later added to the stored ones if `sign` is 1, and
-- subtracted from them if it is -1.
--
-- Reads: tallied (for each group and document, all of its mentions or none), the variable sign.
-- Leaves: rows in group_changes and type_changes.

INSERT INTO group_changes
SELECT
    group_id,
    getvariable('sign') * sum(uses),
    getvariable('sign') * count(*),
    getvariable('sign') * sum(boilerplate),
    getvariable('sign') * count(*) FILTER (boilerplate = uses)
FROM (
    SELECT group_id, doc_id, count(*) AS uses, count(*) FILTER (is_boilerplate) AS boilerplate FROM tallied GROUP BY ALL
)
GROUP BY group_id;

INSERT INTO type_changes
SELECT group_id, type, getvariable('sign') * count(*) FROM tallied WHERE type IS NOT NULL GROUP BY group_id, type;
