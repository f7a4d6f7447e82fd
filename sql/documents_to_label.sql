-- Select the documents to label, grouped by shard. They must lie in a range of dates, and the last
-- digit of their id must be in `tenths`. Each is named by its title if it has one, so that training
-- treats two versions of one article as one document.
--
-- Reads: stored_records, texts.
-- Leaves: only its result.

SELECT parse_filename(texts.filename), list(text_hash), list(coalesce(title, doc_id::VARCHAR))
FROM texts JOIN stored_records USING (text_hash)
WHERE status = 'kept'
    AND (getvariable('since') IS NULL OR published >= getvariable('since'))
    AND (getvariable('until') IS NULL OR published < getvariable('until'))
    AND list_contains(getvariable('tenths'), doc_id % 10)
GROUP BY ALL;
