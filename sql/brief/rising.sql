-- List the entities and terms that are rising, except those that the brief already lists as new. Chance alone gives a
-- strength of 10.83 or more only one time in a thousand.

WITH found AS MATERIALIZED (
    SELECT *, coalesce(entity_id, group_id) AS subject_id
    FROM rising($corpus, $first_day, $last_day, top := NULL)
    WHERE strength >= 10.83 AND coalesce(entity_id, group_id) NOT IN (
        SELECT subject_id FROM internal.new_subjects($corpus, $first_run, $last_run, NULL, NULL, NULL)
        ORDER BY n_outlets DESC, doc_freq DESC, rank, subject_id
        LIMIT $top
    )
    ORDER BY strength DESC, term
    LIMIT $top
)
SELECT term, type, doc_freq, expected, sentence, title, url, outlet, published, doc_id
FROM found JOIN internal.subject_examples($corpus, (SELECT list(subject_id) FROM found), $first_day, $last_day) USING (subject_id)
ORDER BY strength DESC, term;
