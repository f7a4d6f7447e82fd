INSERT INTO runs BY NAME SELECT getvariable('corpus') AS corpus, * FROM history;
