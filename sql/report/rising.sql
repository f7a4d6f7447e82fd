SELECT group_id::VARCHAR AS id, term, doc_freq, round(expected, 1) AS expected
FROM rising($corpus, $first, $last, top := $top)
ORDER BY strength DESC, term;
