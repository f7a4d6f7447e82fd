-- Load one corpus's reviews, its stop list and its edits.
--
-- Reads: the variable reviews, which holds JSON.
-- Leaves: rows in reviews and edits.

DELETE FROM reviews WHERE corpus = getvariable('corpus');

INSERT INTO reviews
SELECT getvariable('corpus'), unnest(from_json(
    getvariable('reviews') -> 'terms',
    '[{"concept": "VARCHAR", "decision": "VARCHAR", "note": "VARCHAR", "variants": ["VARCHAR"]}]'
), max_depth := 2);

INSERT INTO reviews
SELECT getvariable('corpus'), unnest(from_json(getvariable('reviews') -> 'stop_list', '["VARCHAR"]')), 'stopped', NULL, [];

DELETE FROM edits WHERE corpus = getvariable('corpus');

INSERT INTO edits
SELECT getvariable('corpus'), unnest(from_json(
    getvariable('reviews') -> 'edits',
    '[{"number": "INTEGER", "action": "VARCHAR", "name": "VARCHAR", "to": "VARCHAR", "type": "VARCHAR", "source": "VARCHAR",
        "documents": ["BIGINT"]}]'
), max_depth := 2);
