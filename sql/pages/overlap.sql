SELECT shared_concepts, CASE WHEN corpus_a = $corpus THEN a_covered_by_b ELSE b_covered_by_a END AS covered
FROM corpus_overlap
WHERE (corpus_a, corpus_b) IN (($corpus, $other), ($other, $corpus));
