-- These macros define the "subjects" that lists are made of. A subject is either an entity, under all
-- of its names, or a term that is not a name.

-- Dates are kept out of the lists of subjects. Otherwise "July" would be a rising term every July.
CREATE MACRO internal.is_date(wording) AS regexp_full_match(
    wording,
    '(\d\d? )?(January|February|March|April|May|June|July|August|September|October|November|December|'
    || '(Jan|Feb|Aug|Sept?|Oct|Nov|Dec)\.?)( \d\d?)?(,? \d{4})?|(Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|'
    || '((early|mid|late)[ -])?(\d{3}0s|\d\d?(st|nd|rd|th)[ -]([Cc]entur(y|ies)|millennium))( BCE?)?|[\d,]+ (BCE?|years ago)|BCE'
);
COMMENT ON MACRO internal.is_date IS 'Whether a term is only a day, a month, a decade or a century, in English. Not public.';

CREATE MACRO internal.subjects(corpus_name) AS TABLE
WITH house AS (SELECT group_id FROM internal.house_styles WHERE corpus = corpus_name)
SELECT
    entity_id AS subject_id, name AS term, its_type, group_id, entity_id,
    body_freq AS freq, body_doc_freq AS doc_freq, body_freq AS apart_freq, first_seen, rank,
    is_wanted AND NOT is_furniture AND (group_id NOT IN (FROM house) OR status = 'accepted') AS is_listed
FROM internal.entities_of(corpus_name)
WHERE is_subject
UNION ALL
SELECT
    group_id, term, terms.type, group_id, NULL, body_freq, body_doc_freq, standalone_freq * body_freq / freq, first_seen, rank,
    rank IS NOT NULL AND NOT internal.is_date(term) AND (group_id NOT IN (FROM house) OR status = 'accepted')
FROM terms
WHERE corpus = corpus_name AND entity_id IS NULL;
COMMENT ON MACRO TABLE internal.subjects IS
    'A corpus''s entities, and its terms that are not names, counted outside boilerplate. apart_freq estimates a term''s '
    'uses that are not inside a longer mention, and is all the uses of an entity. Not public.';

CREATE MACRO internal.subject_uses(corpus_name, boilerplate) AS TABLE
SELECT
    doc_id, sentence_start, start_char, end_char,
    coalesce(own.entity_id, mentions.group_id) AS subject_id,
    own.entity_id IS NOT NULL OR is_outermost AS is_apart
FROM mentions LEFT JOIN (SELECT entity_id FROM internal.entities_of(corpus_name) WHERE is_subject) AS own ON own.entity_id = mentions.entity_id
WHERE corpus = corpus_name AND (boilerplate OR NOT is_boilerplate);
COMMENT ON MACRO TABLE internal.subject_uses IS 'Every mention, with its subject. Not public.';

CREATE MACRO internal.is_filtered(outlet_name, since, until) AS coalesce(outlet_name::VARCHAR, since::VARCHAR, until::VARCHAR) IS NOT NULL;
COMMENT ON MACRO internal.is_filtered IS
    'Whether an outlet or a date filter is set, in which case the stored counts can''t be used. Not public.';

CREATE MACRO internal.chosen_uses(corpus_name, outlet_name, since, until, boilerplate) AS TABLE
SELECT doc_id, start_char, end_char, group_id, entity_id, is_outermost, label
FROM mentions SEMI JOIN internal.chosen_documents(corpus_name, outlet_name, since, until) USING (doc_id)
WHERE corpus = corpus_name AND (boilerplate OR NOT is_boilerplate) AND internal.is_filtered(outlet_name, since, until);
COMMENT ON MACRO TABLE internal.chosen_uses IS
    'The mentions that pass the filters. It returns no rows if no filter is set. Not public.';

CREATE MACRO internal.chosen_spans(corpus_name, outlet_name, since, until, boilerplate) AS TABLE
WITH chosen AS NOT MATERIALIZED (FROM internal.chosen_uses(corpus_name, outlet_name, since, until, boilerplate)),
labels AS MATERIALIZED (SELECT min(label) < max(label) AS are_several FROM chosen)
SELECT doc_id, group_id, entity_id, is_outermost FROM chosen WHERE NOT (FROM labels)
UNION ALL
-- Finding the spans that have two labels is slow, so it is done only if the mentions have more than one label.
SELECT doc_id, group_id, max(entity_id), is_outermost FROM chosen WHERE (FROM labels) GROUP BY doc_id, start_char, end_char, group_id, is_outermost;
COMMENT ON MACRO TABLE internal.chosen_spans IS
    'Like internal.chosen_uses, but a span with two labels is one row. Not public.';

CREATE MACRO internal.chosen_subjects(corpus_name, outlet_name, since, until) AS TABLE
WITH pairs AS (
    SELECT group_id, entity_id, count(*) AS uses FROM internal.chosen_spans(corpus_name, outlet_name, since, until, false) GROUP BY group_id, entity_id
),
counted AS (
    SELECT subject_id, sum(uses)::BIGINT AS chosen_freq FROM (SELECT unnest([group_id, entity_id]) AS subject_id, uses FROM pairs) GROUP BY subject_id
)
SELECT * EXCLUDE (chosen_freq, doc_freq) REPLACE (coalesce(chosen_freq, freq) AS freq, coalesce(apart_freq * chosen_freq / freq, apart_freq) AS apart_freq)
FROM internal.subjects(corpus_name) LEFT JOIN counted USING (subject_id)
WHERE chosen_freq IS NOT NULL OR NOT internal.is_filtered(outlet_name, since, until);
COMMENT ON MACRO TABLE internal.chosen_subjects IS
    'Like internal.subjects, but counted in the documents that pass the filters. Not public.';

CREATE MACRO internal.mentions_of(corpus_name, meant_entity, meant_group, type_name, boilerplate) AS TABLE
SELECT doc_id, sentence_start, sentence_end, start_char, end_char, surface, score, is_outermost, is_boilerplate, entity_id, mentions.type AS its_type
FROM mentions
WHERE corpus = corpus_name AND (boilerplate OR NOT is_boilerplate) AND entity_id = meant_entity
UNION ALL
SELECT doc_id, sentence_start, sentence_end, start_char, end_char, surface, score, is_outermost, is_boilerplate, entity_id, mentions.type AS its_type
FROM mentions
WHERE corpus = corpus_name AND (boilerplate OR NOT is_boilerplate) AND group_id = meant_group
    AND (type_name IS NULL OR mentions.type = internal.known_type(corpus_name, type_name));
COMMENT ON MACRO TABLE internal.mentions_of IS 'The mentions of an entity or of a term. One of the two ids is NULL. Not public.';

-- A sentence with any boilerplate in it is left out whole, because it means little that two terms occur together there.
CREATE MACRO internal.sentences_of(corpus_name, meant_entity, meant_group, outlet_name, since, until, boilerplate) AS TABLE
SELECT doc_id, sentence_start, min(start_char) AS own_start, arg_min(end_char, (start_char, -end_char)) AS own_end,
    any_value(hash(its_outlet)) AS origin
FROM internal.mentions_of(corpus_name, meant_entity, meant_group, NULL, boilerplate)
JOIN internal.chosen_documents(corpus_name, outlet_name, since, until) USING (doc_id)
ANTI JOIN (SELECT doc_id, sentence_start FROM boilerplate_passages WHERE corpus = corpus_name AND NOT boilerplate) USING (doc_id, sentence_start)
GROUP BY doc_id, sentence_start;
COMMENT ON MACRO TABLE internal.sentences_of IS 'The sentences that mention an entity or a term, with its first place in each. Not public.';
