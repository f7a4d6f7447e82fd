-- The last word tells a name: "White House" is one, and "Trump supporter" is not.
--
-- Reads: nothing.
-- Leaves: has_capital.

CREATE OR REPLACE TEMP MACRO has_capital(spelling) AS
regexp_matches(spelling, '(^|[\s\pZ\p{Pd}])\p{Lu}[^\s\pZ\p{Pd}]*$');
