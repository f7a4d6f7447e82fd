CREATE TABLE documents (
    corpus VARCHAR NOT NULL,
    doc_id BIGINT NOT NULL,
    title VARCHAR,
    url VARCHAR,
    published DATE,
    text VARCHAR NOT NULL,
    n_words INTEGER NOT NULL,
    meta JSON NOT NULL,
    source_id VARCHAR,
    outlet VARCHAR,
    story_id BIGINT NOT NULL
);
COMMENT ON TABLE documents IS
    'One row for each document, in its newest version. Documents with exactly the same text share one row.';
COMMENT ON COLUMN documents.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN documents.doc_id IS 'A hash of the document''s key: its page id, id, URL or text. Unique within a corpus, and the same on every machine.';
COMMENT ON COLUMN documents.title IS 'The title, if the source has one.';
COMMENT ON COLUMN documents.url IS 'The URL, if the source has a real one.';
COMMENT ON COLUMN documents.published IS 'The day of publication, or of a wiki page''s revision.';
COMMENT ON COLUMN documents.text IS
    'The text as it was read, never normalised. For HTML and wikitext, it is the prose without the markup.';
COMMENT ON COLUMN documents.n_words IS 'Words in the text, as separated by white space.';
COMMENT ON COLUMN documents.meta IS
    'The source''s other columns, as a JSON object of strings. Read one with meta->>''author''.';
COMMENT ON COLUMN documents.source_id IS 'The value of the source''s id column, as written.';
COMMENT ON COLUMN documents.outlet IS 'The source''s outlet, publication or source column, or else the host of the URL.';
COMMENT ON COLUMN documents.story_id IS
    'Documents that are near copies of each other share this id, which is the doc_id of the earliest. For any other '
    'document it is its own doc_id.';

CREATE TABLE boilerplate_passages (
    corpus VARCHAR NOT NULL,
    doc_id BIGINT NOT NULL,
    sentence_start INTEGER NOT NULL,
    start_char INTEGER NOT NULL,
    end_char INTEGER NOT NULL
);
COMMENT ON TABLE boilerplate_passages IS
    'Repeated text, such as a standing footer. It covers sentences that five or more stories repeat over a week or more, '
    'and passages that one outlet repeats. Quotations are never included.';
COMMENT ON COLUMN boilerplate_passages.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN boilerplate_passages.doc_id IS 'With corpus, joins to documents.';
COMMENT ON COLUMN boilerplate_passages.sentence_start IS 'Where its sentence starts, as in mentions.';
COMMENT ON COLUMN boilerplate_passages.start_char IS
    'Where the passage starts, in code points from 0. If it starts or ends inside a sentence, that edge may be a few words '
    'off.';
COMMENT ON COLUMN boilerplate_passages.end_char IS 'Where the passage ends, in code points; exclusive.';

CREATE TABLE document_arrivals (
    corpus VARCHAR NOT NULL,
    doc_id BIGINT NOT NULL,
    run_id INTEGER NOT NULL
);
COMMENT ON TABLE document_arrivals IS 'When each document''s present text came into its corpus.';
COMMENT ON COLUMN document_arrivals.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN document_arrivals.doc_id IS 'With corpus, joins to documents.';
COMMENT ON COLUMN document_arrivals.run_id IS
    'The corpus''s latest run at the time when this text first reached the database. With corpus, joins to runs.';

CREATE TABLE corpora (
    corpus VARCHAR NOT NULL,
    model VARCHAR,
    language VARCHAR,
    n_documents BIGINT NOT NULL,
    n_words BIGINT NOT NULL,
    is_extracted BOOLEAN NOT NULL,
    names_model VARCHAR,
    phrase_list VARCHAR
);
COMMENT ON TABLE corpora IS 'One row for each corpus.';
COMMENT ON COLUMN corpora.corpus IS 'The corpus''s name.';
COMMENT ON COLUMN corpora.model IS 'Its current concepts model, as name@hash. NULL before the first extraction.';
COMMENT ON COLUMN corpora.language IS 'The language that its documents were taken to be in when they were extracted.';
COMMENT ON COLUMN corpora.n_documents IS 'Its rows in documents.';
COMMENT ON COLUMN corpora.n_words IS 'Words in those documents.';
COMMENT ON COLUMN corpora.is_extracted IS
    'False while any of its layers (concepts, names or phrases) has yet to be run on some documents.';
COMMENT ON COLUMN corpora.names_model IS 'The model of its names layer, as name@hash. NULL if it has none.';
COMMENT ON COLUMN corpora.phrase_list IS 'The version of the user''s own phrases, as phrases@hash. NULL if it has none.';
