-- Select the text of each current document, with the spans that a terms model's network proposed in it.
--
-- Reads: stored_records, texts, extracted.
-- Leaves: only its result.

SELECT
    text,
    [mention.start_char FOR mention IN mentions],
    [mention.end_char FOR mention IN mentions],
    [mention.score FOR mention IN mentions]
FROM texts
JOIN extracted USING (text_hash)
SEMI JOIN (FROM stored_records WHERE status = 'kept') USING (text_hash);
