-- The corpus's documents, each with the run that brought its text.
--
-- Reads: stored_records, known_documents.
-- Leaves: kept, document_arrivals.

CREATE TEMP TABLE kept AS
SELECT text_hash, doc_id, published, n_words, coalesce(run_id, getvariable('run_id'))::INTEGER AS run_id
FROM stored_records LEFT JOIN known_documents USING (text_hash)
WHERE status = 'kept';

CREATE TEMP TABLE document_arrivals AS SELECT text_hash, run_id FROM kept;
