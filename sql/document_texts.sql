-- Select a corpus's documents in the order of their ids, until they add up to `most_words` words. The ids are hashes,
-- so this gives a sample that is as good as random.
--
-- Reads: stored_records, texts.
-- Leaves: only its result.

WITH chosen AS (
    SELECT doc_id, text_hash
    FROM stored_records
    WHERE status = 'kept'
    QUALIFY sum(n_words) OVER (ORDER BY doc_id) - n_words < coalesce(getvariable('most_words'), 1e18)
)
SELECT doc_id::VARCHAR, text FROM chosen JOIN texts USING (text_hash) ORDER BY doc_id;
