-- Load the wiki redirects.
--
-- Reads: titles.
-- Leaves: rows in aliases.

DELETE FROM aliases;

INSERT INTO aliases SELECT DISTINCT title, target FROM titles WHERE target IS NOT NULL;
