-- Count the records of a merged catalogue.
--
-- Reads: records.
-- Leaves: only its result.

SELECT
    count(*) FILTER (status = 'kept') AS documents,
    coalesce(sum(n_words) FILTER (status = 'kept'), 0) AS words,
    count(*) FILTER (status = 'duplicate') AS duplicate,
    count(*) FILTER (status = 'superseded') AS superseded
FROM records;
