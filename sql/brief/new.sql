WITH found AS MATERIALIZED (
    SELECT *, row_number() OVER (ORDER BY n_outlets DESC, doc_freq DESC, rank, subject_id) AS place
    FROM internal.new_subjects($corpus, $first_run, $last_run, NULL, NULL, NULL)
    QUALIFY place <= $top
)
SELECT term, its_type AS type, doc_freq, sentence, title, url, outlet, published, doc_id
FROM found JOIN internal.subject_examples($corpus, (SELECT list(subject_id) FROM found), NULL, NULL) USING (subject_id)
ORDER BY place;
