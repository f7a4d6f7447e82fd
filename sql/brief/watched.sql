-- Among the documents that some runs brought, count those that have a watched entity, term or phrase.
-- Also select one use of it as an example.

WITH uses AS MATERIALIZED (
    SELECT doc_id, start_char, end_char
    FROM internal.possible_uses($corpus, $phrase, $type, false) JOIN document_arrivals USING (doc_id)
    WHERE corpus = $corpus AND run_id BETWEEN $first_run AND $last_run AND NOT is_boilerplate
),
best AS MATERIALIZED (
    SELECT doc_id, unnest(min({start_char: start_char, end_char: end_char})) FROM uses GROUP BY doc_id ORDER BY count(*) DESC, doc_id LIMIT 1
),
-- Sentences are stored only with their mentions, and watched words may stand in a sentence that has none. The example
-- is then the text around the words.
around AS (
    SELECT min(sentence_start) AS first, max(sentence_end) AS stop
    FROM mentions JOIN best USING (doc_id)
    WHERE corpus = $corpus AND sentence_start < best.end_char AND best.start_char < sentence_end
),
example AS (
    SELECT
        internal.passage(text, coalesce(first, greatest(start_char - 80, 0)), coalesce(stop, end_char + 80)) AS sentence,
        title, url, outlet, published, doc_id
    FROM documents JOIN best USING (doc_id), around
    WHERE corpus = $corpus
)
FROM (SELECT count(DISTINCT doc_id) AS doc_freq FROM uses) LEFT JOIN example ON true;
