-- List the rejected records. Files are named without their folders unless $with_folders is true,
-- because a report gets passed around.

SELECT CASE WHEN $with_folders THEN source ELSE parse_filename(source) END AS file, position, left(reason, 400) AS reason
FROM rejects
WHERE corpus = $corpus
ORDER BY source, length(position), position
LIMIT $top;
