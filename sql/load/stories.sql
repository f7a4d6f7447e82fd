-- Load which of one corpus's documents are near copies, and which of their passages are boilerplate.
--
-- Reads: stories, boilerplate.
-- Leaves: rows in boilerplate_passages; changed rows in documents.

UPDATE documents
SET story_id = wanted.story_id
FROM (
    SELECT doc_id, coalesce(stories.story_id, doc_id) AS story_id
    FROM documents LEFT JOIN stories USING (doc_id)
    WHERE corpus = getvariable('corpus')
) AS wanted
WHERE corpus = getvariable('corpus') AND documents.doc_id = wanted.doc_id AND documents.story_id <> wanted.story_id;

DELETE FROM boilerplate_passages WHERE corpus = getvariable('corpus');
INSERT INTO boilerplate_passages
SELECT getvariable('corpus'), doc_id, sentence_start, unnest(ranges, recursive := true) FROM boilerplate;
