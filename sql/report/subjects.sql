-- Describe each of $ids as the macro `look_up` does, and add its spellings and its number of documents in each period.

WITH found AS MATERIALIZED (
    SELECT
        entities.entity_id AS id, name, term, entities.type, status, note, rank,
        entities.body_doc_freq AS doc_freq, entities.body_freq AS freq,
        entities.first_seen, entities.last_seen, entities.wikipedia_title, group_id, entities.entity_id
    FROM entities JOIN terms USING (corpus, group_id)
    WHERE corpus = $corpus AND entities.entity_id IN (SELECT unnest($ids::BIGINT[]))
    UNION ALL
    SELECT group_id, term, term, type, status, note, rank, body_doc_freq, body_freq, first_seen, last_seen, wikipedia_title, group_id, NULL
    FROM terms
    WHERE corpus = $corpus AND group_id IN (SELECT unnest($ids::BIGINT[]))
),
spelled AS (
    SELECT id, list({spelling: spelling, freq: freq, why: why} ORDER BY freq DESC, spelling) AS spellings
    FROM (
        SELECT group_id AS id, spelling, freq, coalesce(evidence, reason) AS why FROM variants WHERE corpus = $corpus
        UNION ALL
        SELECT entity_id, spelling, freq, NULL FROM entity_spellings WHERE corpus = $corpus
    )
    WHERE id IN (SELECT id FROM found)
    GROUP BY id
),
by_period AS (
    SELECT id, date_trunc($unit, published)::DATE AS period, count(DISTINCT doc_id) AS doc_freq
    FROM (
        SELECT unnest([group_id, entity_id]) AS id, doc_id FROM mentions WHERE corpus = $corpus AND NOT is_boilerplate
    ) JOIN documents USING (doc_id)
    WHERE corpus = $corpus AND id IN (SELECT id FROM found) AND published BETWEEN $first::DATE AND $last::DATE
    GROUP BY ALL
),
timelines AS (
    SELECT id, list({period: period, doc_freq: doc_freq}) AS timeline FROM by_period GROUP BY id
)
FROM found LEFT JOIN spelled USING (id) LEFT JOIN timelines USING (id)
ORDER BY rank, id;
