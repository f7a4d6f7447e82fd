-- Load one corpus's new documents, and its row of corpora.
--
-- Reads: new_documents, texts, summary.
-- Leaves: rows in documents and corpora.

INSERT INTO documents
SELECT getvariable('corpus'), doc_id, title, url, published, text, n_words, meta, id, outlet, doc_id
FROM texts JOIN new_documents USING (text_hash);

DELETE FROM corpora WHERE corpus = getvariable('corpus');
INSERT INTO corpora BY NAME SELECT getvariable('corpus') AS corpus, * FROM summary;
