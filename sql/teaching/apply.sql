-- Give the terms in `taught` the scores that were learnt from the reviews, and rank the corpus's terms again.
--
-- Reads: taught, terms.
-- Leaves: terms, changed.

UPDATE terms SET score = taught.score FROM taught WHERE corpus = getvariable('corpus') AND terms.group_id = taught.group_id;

UPDATE terms SET rank = place
FROM (
    SELECT group_id, row_number() OVER (ORDER BY score DESC, freq DESC, group_id) AS place
    FROM terms
    WHERE corpus = getvariable('corpus') AND rank IS NOT NULL
) AS ranked
WHERE corpus = getvariable('corpus') AND terms.group_id = ranked.group_id AND rank <> place;
