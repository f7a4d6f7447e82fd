-- For each of some concepts, the name and every spelling of the terms that have it.

SELECT concept, list(member.spelling) || list(DISTINCT member.term) AS spellings
FROM concept_stats
JOIN variants AS own USING (corpus, concept_id)
JOIN variants AS member ON (member.corpus, member.group_id) = (own.corpus, own.group_id)
WHERE own.corpus = $corpus AND concept IN (SELECT unnest($concepts::VARCHAR[]))
GROUP BY concept;
