-- Select the $top entries of a glossary that are of $kind and have one of $statuses. The entries are terms if $grouped
-- is true, and otherwise single concepts.

WITH spellings AS (
    SELECT if($grouped, group_id, concept_id) AS id, group_id, spelling, freq, if($grouped, reason, NULL) AS reason
    FROM variants
    WHERE corpus = $corpus
),
own_terms AS (
    FROM terms WHERE corpus = $corpus
),
own_reviews AS (
    SELECT DISTINCT ON (concept) concept, decision, note FROM reviews
    WHERE corpus = $corpus
    ORDER BY decision = 'stopped'
),
candidates AS (
    SELECT group_id AS id, group_id, is_name, term, score, freq, doc_freq, wikipedia_title, status, note
    FROM own_terms
    WHERE $grouped
    UNION ALL
    -- A concept with no review of its own has the status of its term.
    SELECT
        id, group_id, is_name, spelling, termhood, stats.freq, stats.doc_freq, concepts.wikipedia_title,
        coalesce(decision, status), own_reviews.note
    FROM (SELECT DISTINCT ON (id) id, group_id, spelling FROM spellings ORDER BY freq DESC, spelling)
    JOIN own_terms USING (group_id)
    JOIN concept_stats AS stats ON stats.corpus = $corpus AND stats.concept_id = id
    JOIN concepts ON concepts.concept_id = id
    LEFT JOIN own_reviews ON own_reviews.concept = stats.concept
    WHERE NOT $grouped
),
-- Work out how often each entry would occur if this corpus used it at the rate of the reference corpus. An entry that
-- occurs no more often than that is not a term of this corpus, so its score falls to 0.
elsewhere AS (
    SELECT id, sum(freq) * (SELECT n_words FROM corpora WHERE corpus = $corpus) / (SELECT n_words FROM corpora WHERE corpus = $reference) AS expected
    FROM (SELECT DISTINCT if($grouped, group_id, concept_id) AS id, concept_id FROM variants WHERE corpus = $corpus)
    JOIN concept_stats USING (concept_id)
    WHERE corpus = $reference
    GROUP BY id
),
chosen AS MATERIALIZED (
    SELECT row_number() OVER (ORDER BY score DESC, freq DESC, id) AS rank, *
    FROM (
        SELECT candidates.* REPLACE (least(score, score * greatest(1 - coalesce(expected, 0) / freq, 0)) AS score)
        FROM candidates LEFT JOIN elsewhere USING (id)
    )
    WHERE list_contains($statuses, status) AND ($kind = 'all' OR is_name = ($kind = 'names'))
    ORDER BY rank
    LIMIT $top
),
spelled AS (
    SELECT id, list({spelling: spelling, freq: freq, reason: reason} ORDER BY freq DESC, spelling) AS variants
    FROM spellings SEMI JOIN chosen USING (id)
    GROUP BY id
),
origins AS (
    SELECT doc_id, concat_ws(', ', parse_filename(source), nullif(position, '')) AS origin
    FROM records
    WHERE corpus = $corpus AND status = 'kept'
)
SELECT
    chosen.* EXCLUDE (id), variants, concept_id, concept, language,
    sentence AS example, coalesce(title, origin) AS source, published, url
FROM chosen
JOIN spelled USING (id)
JOIN internal.best_sentences($corpus, (SELECT list(id) FROM chosen), 1, if($grouped, 'term', 'concept'), NULL, NULL, NULL) USING (id)
JOIN origins USING (doc_id)
JOIN concepts ON concept_id = id
ORDER BY rank;
