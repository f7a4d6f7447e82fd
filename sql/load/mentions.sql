-- Load the mentions of the documents in `fresh`, from a few shards at a time.
--
-- Reads: extracted, fresh, groups, boilerplate, entity_links, group_of, is_within.
-- Leaves: tallied; rows in mentions and new_dates.

-- The planner can't tell how many rows unnest will make. If it could reorder the joins, it would hold
-- all the mentions in a hash table.
SET disabled_optimizers = 'join_order,build_side_probe_side';

CREATE OR REPLACE TEMP TABLE tallied AS
SELECT
    found.doc_id, m.start_char, m.end_char, m.sentence_start, m.sentence_end, m.surface, m.concept_id, m.label,
    round(m.score::DOUBLE, 4) AS score, m.n_words, m.level, m.is_outermost,
    group_of(m.surface, plain_id, name_id) AS group_id,
    is_within(m.start_char, m.end_char, ranges) AS is_boilerplate,
    coalesce(nullif(m.phrase_type, ''), m.name_type) AS type,
    m.is_concept IS NOT false AS in_concepts, m.name_type IS NOT NULL AS in_names, m.phrase_type IS NOT NULL AS in_phrases,
    entity_id, published
FROM (SELECT doc_id, published, unnest(mentions) AS m FROM extracted JOIN fresh USING (text_hash)) AS found
LEFT JOIN groups ON groups.concept_id = m.concept_id
LEFT JOIN boilerplate ON boilerplate.doc_id = found.doc_id AND boilerplate.sentence_start = m.sentence_start
LEFT JOIN entity_links AS links
    ON links.doc_id = found.doc_id AND links.concept_id = m.concept_id
    AND links.type = coalesce(nullif(m.phrase_type, ''), m.name_type);

RESET disabled_optimizers;

INSERT INTO mentions BY NAME
SELECT getvariable('corpus') AS corpus, getvariable('model') AS model, * EXCLUDE (published) FROM tallied;

INSERT INTO new_dates SELECT concept_id, group_id, label, min(published), max(published) FROM tallied GROUP BY ALL;
