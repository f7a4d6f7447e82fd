CREATE TABLE runs (
    corpus VARCHAR NOT NULL,
    run_id INTEGER NOT NULL,
    command VARCHAR NOT NULL,
    started_at TIMESTAMP NOT NULL,
    finished_at TIMESTAMP,
    status VARCHAR NOT NULL,
    model VARCHAR,
    files_read BIGINT NOT NULL,
    files_pending BIGINT NOT NULL,
    records_read BIGINT NOT NULL,
    kept BIGINT NOT NULL,
    duplicate BIGINT NOT NULL,
    superseded BIGINT NOT NULL,
    skipped BIGINT NOT NULL,
    rejected BIGINT NOT NULL,
    documents_extracted BIGINT NOT NULL,
    words_extracted BIGINT NOT NULL,
    mentions_found BIGINT NOT NULL,
    errors VARCHAR[] NOT NULL,
    unchanged BIGINT NOT NULL,
    empty BIGINT NOT NULL,
    replaced BIGINT NOT NULL,
    restored BIGINT NOT NULL
);
COMMENT ON TABLE runs IS 'One row for each run of a command on a corpus, up to the last time that the database changed.';
COMMENT ON COLUMN runs.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN runs.run_id IS 'Counts from 1 in each corpus.';
COMMENT ON COLUMN runs.command IS 'The command that ran: run, ingest, extract, phrases or remove.';
COMMENT ON COLUMN runs.started_at IS 'In UTC.';
COMMENT ON COLUMN runs.finished_at IS 'In UTC. NULL if it was killed or is still running.';
COMMENT ON COLUMN runs.status IS 'complete, failed (see errors), interrupted or running.';
COMMENT ON COLUMN runs.model IS 'The model that it used.';
COMMENT ON COLUMN runs.files_read IS 'New and changed files that it read.';
COMMENT ON COLUMN runs.files_pending IS 'Files that changed while they were read, and were left for the next run.';
COMMENT ON COLUMN runs.records_read IS 'kept + duplicate + superseded + skipped + rejected.';
COMMENT ON COLUMN runs.kept IS 'Records that became a new document, or a new version of one.';
COMMENT ON COLUMN runs.duplicate IS 'Records whose text the corpus already has.';
COMMENT ON COLUMN runs.superseded IS 'Records of which the corpus has a newer version.';
COMMENT ON COLUMN runs.skipped IS
    'Records that are not documents: redirects, wiki pages of other namespaces, and records with no text.';
COMMENT ON COLUMN runs.rejected IS 'Bad records: see rejects.';
COMMENT ON COLUMN runs.documents_extracted IS 'Documents that it ran the model on.';
COMMENT ON COLUMN runs.words_extracted IS 'Words in those documents.';
COMMENT ON COLUMN runs.mentions_found IS 'Mentions in those documents.';
COMMENT ON COLUMN runs.errors IS 'A message for each file or shard that failed.';
COMMENT ON COLUMN runs.unchanged IS
    'Records that were read again from the same file, with the same text as the stored document. They are also counted in '
    'duplicate.';
COMMENT ON COLUMN runs.empty IS 'Records that have no text. They are also counted in skipped.';
COMMENT ON COLUMN runs.replaced IS 'Stored documents whose text was replaced by a newer version.';
COMMENT ON COLUMN runs.restored IS
    'Superseded versions that became documents again, because the newer version was removed or was given an earlier date.';

CREATE TABLE rejects (
    corpus VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    position VARCHAR NOT NULL,
    reason VARCHAR NOT NULL
);
COMMENT ON TABLE rejects IS 'Every bad record in the last reading of each file.';
COMMENT ON COLUMN rejects.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN rejects.source IS 'The file.';
COMMENT ON COLUMN rejects.position IS 'Where in the file: a line, a row or a page.';
COMMENT ON COLUMN rejects.reason IS 'What is wrong, and how to mend it.';

CREATE TABLE records (
    corpus VARCHAR NOT NULL,
    source VARCHAR NOT NULL,
    position VARCHAR NOT NULL,
    doc_id BIGINT NOT NULL,
    status VARCHAR NOT NULL
);
COMMENT ON TABLE records IS 'Where documents came from, and what became of every other record that had a text.';
COMMENT ON COLUMN records.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN records.source IS 'The file.';
COMMENT ON COLUMN records.position IS
    'Where the record was in the file when it was last read. Empty if the whole file is one document.';
COMMENT ON COLUMN records.doc_id IS 'The document that this record became, is a duplicate of, or was superseded by.';
COMMENT ON COLUMN records.status IS 'kept, duplicate or superseded.';
