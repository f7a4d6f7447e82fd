-- List the leading entities, each with its other names.

SELECT
    ranked.name, ranked.type, ranked.doc_freq, story_freq, ranked.freq,
    coalesce(list(spelling ORDER BY spellings.freq DESC, spelling) FILTER (spelling <> ranked.name), []) AS spellings,
    wikipedia_title, entity_id
FROM leading_entities($corpus, type := $type, since := $since, until := $until, outlet := $outlet, top := $top) AS ranked
JOIN entities USING (entity_id)
JOIN entity_spellings AS spellings USING (corpus, entity_id)
WHERE corpus = $corpus
GROUP BY ALL
ORDER BY ranked.doc_freq DESC, ranked.freq DESC, ranked.name, entity_id;
