-- Where Wikipedia redirects one group's spelling to another group's, link the first group to the second.
--
-- Reads: stored_members, aliases.
-- Leaves: members, links.

CREATE OR REPLACE TEMP TABLE members AS SELECT * EXCLUDE (filename) FROM stored_members;

CREATE OR REPLACE TEMP TABLE links AS
WITH titled AS MATERIALIZED (
    -- A Wikipedia title always starts with a capital, but the case of its other letters matters.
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
    -- The redirect must be from the group's base form, or from a phrase that differs from it only in case or
    -- punctuation. The page that "Jobs" leads to says nothing about "job".
    AND (source.reason IS NULL OR source.reason IN ('case', 'punctuation') AND contains(alias, ' '))
    AND (
        source.spelling = upper(source.spelling)
        -- Except for acronyms, a name is linked only to a name, so "windows" does not join "Microsoft Windows". A plain
        -- word is not linked if the corpus also has it in capitals, since the redirect "Aids" is just "AIDS" mistyped.
        OR source.is_name = target.is_name AND (source.is_name OR upper(alias) NOT IN (SELECT title FROM titled))
    )
ORDER BY source.freq DESC, target.freq DESC, alias, aliases.title, to_id;
