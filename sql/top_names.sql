-- List a corpus's leading people, organisations and places side by side, each with its number of documents.

WITH ranked AS (
    SELECT
        type, concat(name, ' (', doc_freq, ')') AS name,
        row_number() OVER (PARTITION BY type ORDER BY doc_freq DESC, freq DESC, name) AS position
    FROM leading_entities($corpus, top := NULL)
)
SELECT
    coalesce(any_value(name) FILTER (type = 'person'), '') AS "people (documents)",
    coalesce(any_value(name) FILTER (type = 'organisation'), '') AS organisations,
    coalesce(any_value(name) FILTER (type = 'place'), '') AS places
FROM ranked
WHERE position <= $count
GROUP BY position
ORDER BY position;
