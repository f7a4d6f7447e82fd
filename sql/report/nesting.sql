-- As longer_terms ($outward) or nested_terms, for each of $ids.

SELECT id, term, freq, n_words, group_id
FROM internal.nested_pairs($corpus, $ids::BIGINT[], $outward::BOOLEAN, NULL, NULL, NULL, false)
QUALIFY row_number() OVER (PARTITION BY id ORDER BY CASE WHEN NOT $outward THEN n_words END DESC, freq DESC, term) <= $top
ORDER BY id, CASE WHEN NOT $outward THEN n_words END DESC, freq DESC, term;
