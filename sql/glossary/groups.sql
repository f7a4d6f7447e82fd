-- For each of $concepts, list the names and all the spellings of the terms that it belongs to.

SELECT concept, list(member.spelling) || list(DISTINCT member.term) AS spellings
FROM concept_stats
JOIN variants AS own USING (corpus, concept_id)
JOIN variants AS member ON (member.corpus, member.group_id) = (own.corpus, own.group_id)
WHERE own.corpus = $corpus AND concept IN (SELECT unnest($concepts::VARCHAR[]))
GROUP BY concept;
