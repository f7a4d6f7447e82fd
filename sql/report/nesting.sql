-- For each of $ids, list what the macro `longer_terms` would if $outward is true, and otherwise what `nested_terms` would.

SELECT id, term, freq, n_words, group_id
FROM internal.nested_pairs($corpus, $ids::BIGINT[], $outward::BOOLEAN, NULL, NULL, NULL, false)
QUALIFY row_number() OVER (PARTITION BY id ORDER BY CASE WHEN NOT $outward THEN n_words END DESC, freq DESC, term) <= $top
ORDER BY id, CASE WHEN NOT $outward THEN n_words END DESC, freq DESC, term;
