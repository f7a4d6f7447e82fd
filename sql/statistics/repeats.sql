-- Find the documents that are near copies, and the text that is boilerplate ("furniture"), such as a standing footer.
--
-- Both are repeated text, but they are repeated differently. A wire story is copied by many outlets for a few days. A
-- boilerplate sentence keeps appearing for longer, and a boilerplate passage appears in one outlet, in documents that
-- otherwise differ. Quotations are given no fingerprints, so they are never boilerplate.
--
-- Reads: sentences (a fingerprint of each sentence, and of each opening of a gallery's item), passages, kept.
-- Leaves: stories, boilerplate.

CREATE OR REPLACE TEMP TABLE dated AS
SELECT
    text_hash, doc_id, published, dense_rank() OVER (ORDER BY outlet)::INTEGER AS outlet, n_passages,
    row_number() OVER (ORDER BY published, doc_id)::INTEGER AS place
FROM kept JOIN (SELECT text_hash, count(*) AS n_passages FROM passages GROUP BY ALL) USING (text_hash);

CREATE OR REPLACE TEMP TABLE shared AS
SELECT DISTINCT fingerprint, place
FROM passages SEMI JOIN (SELECT fingerprint FROM passages GROUP BY ALL HAVING count(*) > 1) USING (fingerprint)
JOIN dated USING (text_hash);

CREATE OR REPLACE TEMP TABLE spread AS
SELECT
    fingerprint, min(place) AS first, max(place) AS last, count(*) AS documents, max(published) - min(published) AS days
FROM shared JOIN dated USING (place)
GROUP BY fingerprint
HAVING documents > 1;

CREATE OR REPLACE TEMP TABLE furniture AS
WITH common AS MATERIALIZED (
    SELECT fingerprint, place, days FROM shared JOIN spread USING (fingerprint) WHERE documents >= 3 OR days >= 30
),
by_outlet AS (
    SELECT fingerprint, any_value(days) AS days, count(*) AS documents, sum(n_common / n_passages) AS shares
    FROM common JOIN dated USING (place) JOIN (SELECT place, count(*) AS n_common FROM common GROUP BY ALL) USING (place)
    GROUP BY fingerprint, outlet
)
SELECT fingerprint
FROM by_outlet
GROUP BY fingerprint
HAVING 3 * max(documents) >= 2 * sum(documents)
    -- Documents that consist mostly of repeated text are taken for copies, unless five or more appear over at least a week.
    AND (round(sum(shares) / sum(documents), 6) < 0.6 OR any_value(days) >= 7 AND sum(documents) >= 5);

-- To keep the number of pairs small, a document is compared only with the first and the last document
-- that have each of its passages.
CREATE OR REPLACE TEMP TABLE stories AS
WITH RECURSIVE sizes AS MATERIALIZED (
    SELECT place, doc_id, n_passages - coalesce(n_furniture, 0) AS size
    FROM dated LEFT JOIN (
        SELECT place, count(*) AS n_furniture FROM shared SEMI JOIN furniture USING (fingerprint) GROUP BY ALL
    ) USING (place)
),
uses AS NOT MATERIALIZED (
    SELECT first, place, last FROM shared JOIN (FROM spread ANTI JOIN furniture USING (fingerprint)) USING (fingerprint)
),
pairs AS (
    SELECT earlier, later, count(*) AS n_shared
    FROM (
        SELECT first AS earlier, place AS later FROM uses WHERE first < place
        UNION ALL
        SELECT place, last FROM uses WHERE first < place AND place < last
    )
    GROUP BY ALL
),
copies AS MATERIALIZED (
    SELECT later, min(earlier) AS earlier
    FROM pairs JOIN sizes AS one ON one.place = earlier JOIN sizes AS other ON other.place = later
    WHERE n_shared >= 3 AND 2 * n_shared >= least(one.size, other.size) AND 4 * n_shared >= greatest(one.size, other.size)
    GROUP BY later
),
rooted AS (
    SELECT later AS place, earlier AS root FROM copies WHERE earlier NOT IN (SELECT later FROM copies)
    UNION ALL
    SELECT later, root FROM copies JOIN rooted ON place = earlier
)
SELECT copy.doc_id, original.doc_id AS story_id
FROM rooted JOIN dated AS copy USING (place) JOIN dated AS original ON original.place = root;

CREATE OR REPLACE TEMP TABLE boilerplate AS
WITH repeated AS MATERIALIZED (
    SELECT doc_id, coalesce(story_id, doc_id) AS story, published, sentence_start, sentence_end, fingerprint
    FROM sentences SEMI JOIN (SELECT fingerprint FROM sentences GROUP BY ALL HAVING count(*) >= 5) USING (fingerprint)
    JOIN kept USING (text_hash) LEFT JOIN stories USING (doc_id)
),
pieces AS (
    SELECT doc_id, sentence_start, sentence_start AS start_char, sentence_end AS end_char
    FROM repeated SEMI JOIN (
        SELECT fingerprint
        FROM repeated
        GROUP BY ALL
        HAVING count(DISTINCT story) >= 5 AND coalesce(max(published) - min(published) >= 7, true)
    ) USING (fingerprint)
    UNION
    SELECT doc_id, sentence_start, start_char, end_char
    FROM passages SEMI JOIN furniture USING (fingerprint) JOIN kept USING (text_hash)
),
-- Pieces of one sentence that overlap, or nearly meet, are joined into one passage.
gaps AS (
    SELECT *, coalesce(start_char > 30 + max(end_char) OVER (
        PARTITION BY doc_id, sentence_start ORDER BY start_char, end_char ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING
    ), false) AS follows_gap
    FROM pieces
),
numbered AS (
    SELECT *, sum(follows_gap::INTEGER) OVER (PARTITION BY doc_id, sentence_start ORDER BY start_char, end_char) AS passage
    FROM gaps
)
SELECT doc_id, sentence_start, list({start_char: start_char, end_char: end_char} ORDER BY start_char) AS ranges
FROM (
    SELECT doc_id, sentence_start, min(start_char) AS start_char, max(end_char) AS end_char
    FROM numbered
    GROUP BY doc_id, sentence_start, passage
)
GROUP BY ALL;

DROP TABLE dated;
DROP TABLE shared;
DROP TABLE spread;
DROP TABLE furniture;
