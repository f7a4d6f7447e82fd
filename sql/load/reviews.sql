-- Load one corpus's reviews and its stop list.
--
-- Reads: the variable reviews, which holds JSON.
-- Leaves: rows in reviews.

DELETE FROM reviews WHERE corpus = getvariable('corpus');

INSERT INTO reviews
SELECT getvariable('corpus'), unnest(from_json(
    getvariable('reviews') -> 'terms',
    '[{"concept": "VARCHAR", "decision": "VARCHAR", "note": "VARCHAR", "variants": ["VARCHAR"]}]'
), max_depth := 2);

INSERT INTO reviews
SELECT getvariable('corpus'), unnest(from_json(getvariable('reviews') -> 'stop_list', '["VARCHAR"]')), 'stopped', NULL, [];
