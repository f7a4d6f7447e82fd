-- Of the pairs of $corpora, the 15 that share most.

SELECT corpus_a AS a, corpus_b AS b, shared_concepts, jaccard, a_covered_by_b, b_covered_by_a
FROM corpus_overlap
WHERE list_contains($corpora, corpus_a) AND list_contains($corpora, corpus_b)
ORDER BY shared_concepts DESC, a, b
LIMIT 15;
