-- A corpus in figures, with what the database alone says of the model's fit.

SELECT *
FROM (FROM corpora WHERE corpus = $corpus),
(
    SELECT min(published) AS first_day, max(published) AS last_day, count(published) AS n_dated
    FROM documents
    WHERE corpus = $corpus
),
(
    SELECT
        count(*) AS n_mentions,
        avg((NOT is_outermost)::INTEGER) AS nested_share,
        avg(is_boilerplate::INTEGER) AS boilerplate_share,
        avg(score) AS mean_score,
        count(DISTINCT doc_id) AS n_with_mentions
    FROM mentions
    WHERE corpus = $corpus
),
(
    SELECT
        count(*) AS n_terms,
        count(*) FILTER (status = 'accepted') AS n_accepted,
        nullif(sum(freq) FILTER (wikipedia_title IS NOT NULL) / sum(freq), 0) AS titled_share
    FROM terms
    WHERE corpus = $corpus AND rank IS NOT NULL
),
(
    SELECT count(*) FILTER (status = 'duplicate') AS n_duplicate, count(*) FILTER (status = 'superseded') AS n_superseded
    FROM records
    WHERE corpus = $corpus
),
(SELECT count(*) AS n_rejected FROM rejects WHERE corpus = $corpus);
