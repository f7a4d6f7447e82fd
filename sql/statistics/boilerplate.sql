-- Find the sentences that are page furniture. A quotation or a wire story is copied for a few days,
-- and furniture stays.
--
-- Reads: sentences (a fingerprint of each sentence, and of each opening of a gallery's item), kept.
-- Leaves: boilerplate.

CREATE OR REPLACE TEMP TABLE boilerplate AS
WITH repeated AS MATERIALIZED (
    SELECT doc_id, published, sentence_start, fingerprint
    FROM sentences SEMI JOIN (SELECT fingerprint FROM sentences GROUP BY ALL HAVING count(*) >= 5) USING (fingerprint)
    JOIN kept USING (text_hash)
)
SELECT DISTINCT doc_id, sentence_start
FROM repeated SEMI JOIN (
    SELECT fingerprint
    FROM repeated
    GROUP BY ALL
    HAVING count(DISTINCT doc_id) >= 5 AND coalesce(max(published) - min(published) >= 7, true)
) USING (fingerprint);
