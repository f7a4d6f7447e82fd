-- The leading concepts of the sample that hold others, each with the concepts nested in it.
SELECT whole.display AS concept, stats.freq, string_agg(part.display, ' | ' ORDER BY -part.n_words, part.display) AS nested_in_it
FROM concept_stats AS stats
JOIN concepts AS whole USING (concept_id)
JOIN concept_nesting AS nesting ON (nesting.corpus, outer_id) = (stats.corpus, stats.concept_id)
JOIN concepts AS part ON part.concept_id = inner_id
WHERE stats.corpus = 'sample'
GROUP BY whole.display, stats.freq, termhood
ORDER BY termhood DESC, concept
LIMIT 8;
