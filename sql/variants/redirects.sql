-- Link each group that is a Wikipedia redirect to the group that is the page it leads to.
--
-- Reads: stored_members, aliases.
-- Leaves: members, links.

CREATE OR REPLACE TEMP TABLE members AS SELECT * EXCLUDE (filename) FROM stored_members;

CREATE OR REPLACE TEMP TABLE links AS
WITH titled AS MATERIALIZED (
    -- A title's first letter is always a capital, and the case of the others counts.
    SELECT upper(spelling[1]) || spelling[2:] AS title, group_id, spelling, freq, is_name, reason
    FROM members
    WHERE EXISTS (FROM nerpipe.main.aliases)
)
SELECT DISTINCT ON (source.group_id)
    source.group_id AS from_id,
    target.group_id AS to_id,
    'redirect' AS reason,
    format('Wikipedia redirects "{}" to "{}"', alias, aliases.title) AS evidence
FROM nerpipe.main.aliases
JOIN titled AS source ON source.title = alias
JOIN titled AS target ON target.title = aliases.title
WHERE source.group_id <> target.group_id
    -- Where "Jobs" leads says nothing about "job".
    AND (source.reason IS NULL OR source.reason IN ('case', 'punctuation') AND contains(alias, ' '))
    AND (
        source.spelling = upper(source.spelling)
        -- "windows" is not "Microsoft Windows", and "Aids" is only a way to mistype "AIDS".
        OR source.is_name = target.is_name AND (source.is_name OR upper(alias) NOT IN (SELECT title FROM titled))
    )
ORDER BY source.freq DESC, target.freq DESC, alias, aliases.title, to_id;
