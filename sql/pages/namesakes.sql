SELECT name FROM entities WHERE corpus = $corpus AND name = $name
UNION ALL
SELECT term FROM terms WHERE corpus = $corpus AND term = $name;
