-- Delete those of one corpus's documents that were removed or changed, and load what became of each of its records.
--
-- Reads: stored_records, stored_rejects, document_arrivals_now.
-- Leaves: wanted_documents, lost_documents, new_documents; rows in loaded_documents, document_arrivals, records and rejects.

CREATE OR REPLACE TEMP TABLE wanted_documents AS
SELECT
    doc_id, text_hash, title, url, published, n_words, meta, id, outlet, run_id,
    hash(text_hash, title, url, published, meta, id) AS version
FROM stored_records JOIN document_arrivals_now USING (text_hash)
WHERE status = 'kept';

CREATE OR REPLACE TEMP TABLE lost_documents AS
SELECT doc_id
FROM (FROM internal.loaded_documents WHERE corpus = getvariable('corpus'))
ANTI JOIN wanted_documents USING (doc_id, version);

CREATE OR REPLACE TEMP TABLE new_documents AS
FROM wanted_documents
ANTI JOIN (FROM internal.loaded_documents WHERE corpus = getvariable('corpus')) USING (doc_id, version);

DELETE FROM documents WHERE corpus = getvariable('corpus') AND doc_id IN (FROM lost_documents);
DELETE FROM internal.loaded_documents WHERE corpus = getvariable('corpus') AND doc_id IN (FROM lost_documents);
INSERT INTO nerpipe.internal.loaded_documents SELECT getvariable('corpus'), doc_id, version FROM new_documents;

DELETE FROM document_arrivals WHERE corpus = getvariable('corpus');
INSERT INTO document_arrivals SELECT getvariable('corpus'), doc_id, run_id FROM wanted_documents;

DELETE FROM records WHERE corpus = getvariable('corpus');
INSERT INTO records
SELECT getvariable('corpus'), source, concat_ws(', ', nullif(member, ''), nullif(position, '')), doc_id, status
FROM stored_records;

DELETE FROM rejects WHERE corpus = getvariable('corpus');
INSERT INTO rejects SELECT getvariable('corpus'), source, position, reason FROM stored_rejects;
