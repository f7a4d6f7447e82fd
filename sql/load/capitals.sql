-- Find the terms that are written like names, whether or not a model has given them a type.
--
-- Reads: members, stats, the variable language.
-- Leaves: rows in written_as_names.

DELETE FROM internal.written_as_names WHERE corpus = getvariable('corpus');
INSERT INTO internal.written_as_names
SELECT getvariable('corpus'), group_id
FROM members JOIN (SELECT concept_id, is_proper FROM stats) USING (concept_id)
GROUP BY group_id
HAVING CASE
    -- Every German noun has a capital, so go by whether most uses are proper nouns instead.
    WHEN getvariable('language') IN ('de', 'lb') THEN 2 * sum(freq * is_proper::INTEGER) > sum(freq)
    -- A phrase that starts with a lower-case word is not a name, even if it contains a name or an acronym, as "maladie
    -- de Fabry" and "chronic HF" do.
    WHEN regexp_matches(any_value(term), '^\p{Ll}+ ') THEN false
    -- Uses at the start of a sentence and acronyms are left out, since they have capitals in any case.
    ELSE sum(freq_where_case_tells) FILTER (is_capitalised AND spelling <> upper(spelling))
        >= 0.8 * nullif(sum(freq_where_case_tells) FILTER (spelling <> upper(spelling)), 0)
END;
