SELECT
    (SELECT coalesce(list(term ORDER BY greatest(rank, other_rank), rank), []) FROM shared_terms($a, $b, top := 15)) AS shared,
    (SELECT coalesce(list(term ORDER BY strength DESC, term), []) FROM distinctive_terms($a, $b, top := 15)) AS only_a,
    (SELECT coalesce(list(term ORDER BY strength DESC, term), []) FROM distinctive_terms($b, $a, top := 15)) AS only_b;
