-- Load one corpus's documents and its account of every record.
--
-- Reads: texts, stored_records, stored_rejects, summary.
-- Leaves: rows in documents, records, rejects and corpora.

INSERT INTO documents
SELECT getvariable('corpus'), doc_id, title, url, published, text, n_words, meta, id
FROM texts JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash);

INSERT INTO records
SELECT getvariable('corpus'), source, concat_ws(', ', nullif(member, ''), nullif(position, '')), doc_id, status
FROM stored_records;

INSERT INTO rejects SELECT getvariable('corpus'), source, position, reason FROM stored_rejects;

INSERT INTO corpora BY NAME SELECT getvariable('corpus') AS corpus, * FROM summary;
