-- A report gets passed around, so it names files without their folders.

SELECT CASE WHEN $with_folders THEN source ELSE parse_filename(source) END AS file, position, left(reason, 400) AS reason
FROM rejects
WHERE corpus = $corpus
ORDER BY source, length(position), position
LIMIT $top;
