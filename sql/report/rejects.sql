-- A report gets passed around, so it names files without their folders.

SELECT parse_filename(source) AS file, position, left(reason, 400) AS reason
FROM rejects
WHERE corpus = $corpus
ORDER BY source, length(position), position
LIMIT 20;
