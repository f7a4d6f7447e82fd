-- Select the figures that show how well the model fits the corpus, as far as the database alone can tell.

SELECT *
FROM (
    SELECT
        count(*) AS n_mentions, avg((NOT is_outermost)::INTEGER) AS nested_share,
        avg(is_boilerplate::INTEGER) AS boilerplate_share, avg(score) AS mean_score, count(DISTINCT doc_id) AS n_with_mentions
    FROM mentions
    WHERE corpus = $corpus
),
(
    SELECT
        count(rank) AS n_listed, count(*) - count(rank) AS n_unlisted, count(*) FILTER (status = 'accepted') AS n_accepted,
        nullif(sum(freq) FILTER (wikipedia_title IS NOT NULL AND rank IS NOT NULL) / sum(freq) FILTER (rank IS NOT NULL), 0) AS titled_share
    FROM terms
    WHERE corpus = $corpus
),
(
    SELECT count(*) FILTER (status = 'duplicate') AS n_duplicate, count(*) FILTER (status = 'superseded') AS n_superseded
    FROM records
    WHERE corpus = $corpus
);
