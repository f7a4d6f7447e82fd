-- The $top terms and the groups in $also, with all that their panels show. JavaScript's numbers are
-- too short for ids, so those are text.

WITH chosen AS MATERIALIZED (
    SELECT group_id AS id, rank, term, round(score, 3) AS score, freq, doc_freq, status, note, wikipedia_title
    FROM terms
    WHERE corpus = $corpus AND (rank <= $top OR list_contains($also::BIGINT[], group_id))
),
spelled AS (
    SELECT
        group_id AS id,
        count(*) AS n_variants,
        list({spelling: spelling, freq: freq, why: coalesce(evidence, reason)} ORDER BY freq DESC, spelling)[:12] AS variants
    FROM variants
    WHERE corpus = $corpus AND group_id IN (SELECT id FROM chosen)
    GROUP BY ALL
),
by_period AS (
    SELECT group_id AS id, date_trunc($unit, published)::DATE AS start, count(DISTINCT doc_id) AS doc_freq
    FROM mentions JOIN documents USING (corpus, doc_id)
    WHERE corpus = $corpus AND group_id IN (SELECT id FROM chosen) AND NOT is_boilerplate
    GROUP BY ALL
),
timelines AS (
    SELECT id, list(coalesce(doc_freq, 0) ORDER BY start) AS timeline
    FROM (SELECT id FROM chosen) CROSS JOIN (SELECT unnest($periods::DATE[]) AS start)
    LEFT JOIN by_period USING (id, start)
    GROUP BY id
),
nesting AS (
    SELECT
        id,
        (list({term: term, freq: freq} ORDER BY freq DESC, term) FILTER (is_longer))[:8] AS longer,
        (list({term: term, freq: freq} ORDER BY freq DESC, term) FILTER (NOT is_longer))[:8] AS nested
    FROM internal.nested_pairs($corpus, (SELECT list(id) FROM chosen), NULL, NULL, NULL, false)
    GROUP BY id
),
examples AS (
    SELECT id, list({
        sentence: if(length(sentence) > 400, left(sentence, 399) || '…', sentence),
        mention: mention, "offset": mention_start,
        title: if(length(title) > 120, left(title, 119) || '…', title), published: published,
        url: if(length(url) <= 400, url, NULL)
    } ORDER BY position) AS examples
    FROM internal.best_sentences($corpus, (SELECT list(id) FROM chosen), 3, 'term', NULL, NULL, NULL)
    GROUP BY id
)
SELECT * REPLACE (
    id::VARCHAR AS id, coalesce(timeline, []) AS timeline, coalesce(longer, []) AS longer, coalesce(nested, []) AS nested
)
FROM chosen
JOIN spelled USING (id)
JOIN examples USING (id)
LEFT JOIN timelines USING (id)
LEFT JOIN nesting USING (id)
ORDER BY rank;
