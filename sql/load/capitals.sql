-- The terms that are written as names are, whether or not a model has typed them.
--
-- Reads: members, stats, the variable language.
-- Leaves: rows in written_as_names.

DELETE FROM internal.written_as_names WHERE corpus = getvariable('corpus');
INSERT INTO internal.written_as_names
SELECT getvariable('corpus'), group_id
FROM members JOIN (SELECT concept_id, is_proper FROM stats) USING (concept_id)
GROUP BY group_id
HAVING CASE
    -- Every German noun has a capital.
    WHEN getvariable('language') IN ('de', 'lb') THEN 2 * sum(freq * is_proper::INTEGER) > sum(freq)
    -- A term may hold a name or an acronym: "maladie de Fabry", "chronic HF".
    WHEN regexp_matches(any_value(term), '^\p{Ll}+ ') THEN false
    -- Capitals tell nothing at the start of a sentence, or of an acronym.
    ELSE sum(freq_where_case_tells) FILTER (is_capitalised AND spelling <> upper(spelling))
        >= 0.8 * nullif(sum(freq_where_case_tells) FILTER (spelling <> upper(spelling)), 0)
END;
