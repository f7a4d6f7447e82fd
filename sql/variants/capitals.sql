-- A spelling counts as capitalised if its last word is, since that word shows whether it is a name. "White House" is a
-- name, and "Trump supporter" is not.
--
-- Reads: nothing.
-- Leaves: has_capital.

CREATE OR REPLACE TEMP MACRO has_capital(spelling) AS
regexp_matches(spelling, '(^|[\s\pZ\p{Pd}])\p{Lu}[^\s\pZ\p{Pd}]*$');
