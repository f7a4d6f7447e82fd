-- Count how often each spelling of the user's own phrases occurs in a corpus.
--
-- Reads: mentions.
-- Leaves: only its result.

SELECT surface, count(DISTINCT (doc_id, start_char)) AS freq
FROM mentions
WHERE corpus = $corpus AND in_phrases
GROUP BY ALL;
