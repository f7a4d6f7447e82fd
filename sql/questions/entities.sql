-- These macros list the leading entities, the names that they go by, and the entities that they appear with.

CREATE MACRO internal.entity_uses(corpus_name, outlet_name, since, until, type_name, boilerplate) AS TABLE
SELECT entity_id, doc_id, story_id, sentence_start, start_char, end_char
FROM mentions JOIN internal.chosen_documents(corpus_name, outlet_name, since, until) USING (corpus, doc_id)
WHERE corpus = corpus_name AND entity_id IS NOT NULL AND (boilerplate OR NOT is_boilerplate) AND entity_id IN (
    SELECT entity_id FROM internal.entities_of(corpus_name)
    WHERE is_wanted AND (boilerplate OR NOT is_furniture)
        AND (type_name IS NULL OR its_type = internal.known_type(corpus_name, type_name))
);
COMMENT ON MACRO TABLE internal.entity_uses IS 'The mentions of the entities that lists may show, in the chosen documents. Not public.';

CREATE MACRO leading_entities(
    corpus_name, type := NULL, since := NULL, until := NULL, outlet := NULL, top := 50, by_story := false, boilerplate := false
) AS TABLE
WITH counted AS (
    SELECT entity_id, sum(uses)::BIGINT AS freq, count(*) AS doc_freq, count(DISTINCT story_id) AS story_freq
    FROM (
        SELECT entity_id, doc_id, story_id, count(*) AS uses
        FROM internal.entity_uses(corpus_name, outlet, since, until, type, boilerplate)
        GROUP BY entity_id, doc_id, story_id
    )
    GROUP BY entity_id
)
SELECT
    name, entities.type, counted.doc_freq,
    counted.doc_freq / (SELECT count(*) FROM internal.chosen_documents(corpus_name, outlet, since, until)) AS share,
    story_freq, counted.freq, entity_id, group_id
FROM counted JOIN entities USING (entity_id)
WHERE corpus = internal.known_corpus(corpus_name)
ORDER BY CASE WHEN by_story THEN story_freq ELSE counted.doc_freq END DESC, counted.freq DESC, name, entity_id
LIMIT top;
COMMENT ON MACRO TABLE leading_entities IS 'The people, organisations and places that are mentioned in the most documents.';

CREATE MACRO entity_names(corpus_name, phrase, type := NULL, outlet := NULL, since := NULL, until := NULL, boilerplate := false) AS TABLE
WITH meant AS MATERIALIZED (FROM internal.known_meaning(corpus_name, phrase, type)),
uses AS (
    SELECT DISTINCT doc_id, start_char, end_char, entity_id, surface
    FROM internal.mentions_of(corpus_name, (SELECT entity_id FROM meant), (SELECT term_id FROM meant), NULL, boilerplate)
    SEMI JOIN internal.chosen_documents(corpus_name, outlet, since, until) USING (doc_id)
)
SELECT name, entities.type, internal.wording(surface) AS spelling, sum(n_uses)::BIGINT AS freq, entity_id
FROM (SELECT entity_id, surface, count(*) AS n_uses FROM uses GROUP BY entity_id, surface) JOIN entities USING (entity_id)
WHERE corpus = corpus_name
GROUP BY name, entities.type, spelling, entity_id
ORDER BY 4 DESC, name, spelling;
COMMENT ON MACRO TABLE entity_names IS
    'The names that an entity goes by, and how often each is used. Given a name that several entities share, it shows how '
    'often the name stands for each.';

CREATE MACRO appears_with(
    corpus_name, phrase, type := NULL, since := NULL, until := NULL, outlet := NULL, top := 50, boilerplate := false
) AS TABLE
WITH meant AS MATERIALIZED (FROM internal.known_meaning(corpus_name, phrase, NULL)),
own AS MATERIALIZED (
    FROM internal.sentences_of(corpus_name, (SELECT entity_id FROM meant), (SELECT term_id FROM meant), outlet, since, until, boilerplate)
),
counted AS (
    SELECT entity_id, count(DISTINCT doc_id) AS doc_freq, count(DISTINCT story_id) AS story_freq, count(DISTINCT (doc_id, sentence_start)) AS sentences
    FROM internal.entity_uses(corpus_name, outlet, since, until, type, boilerplate) JOIN own USING (doc_id, sentence_start)
    WHERE (end_char <= own_start OR own_end <= start_char) AND entity_id IS DISTINCT FROM (SELECT entity_id FROM meant)
    GROUP BY entity_id
)
SELECT name, entities.type, counted.doc_freq, story_freq, sentences, entity_id
FROM counted JOIN entities USING (entity_id)
WHERE corpus = corpus_name
ORDER BY counted.doc_freq DESC, sentences DESC, name, entity_id
LIMIT top;
COMMENT ON MACRO TABLE appears_with IS
    'The entities that share a sentence with a given entity or term. Those that do so in the most documents come first.';

CREATE MACRO entity_pairs(
    corpus_name, type := NULL, since := NULL, until := NULL, outlet := NULL, among := 100, top := 500, boilerplate := false
) AS TABLE
WITH nodes AS MATERIALIZED (
    FROM leading_entities(corpus_name, type := type, since := since, until := until, outlet := outlet, top := among, boilerplate := boilerplate)
),
uses AS MATERIALIZED (
    SELECT entity_id, doc_id, sentence_start, min(start_char) AS first, min(end_char) AS stop
    FROM mentions SEMI JOIN internal.chosen_documents(corpus_name, outlet, since, until) USING (doc_id)
    WHERE corpus = corpus_name AND entity_id IS NOT NULL AND (boilerplate OR NOT is_boilerplate) AND entity_id IN (SELECT entity_id FROM nodes)
    GROUP BY entity_id, doc_id, sentence_start
),
counted AS (
    SELECT one.entity_id, other.entity_id AS other_id, count(DISTINCT doc_id) AS doc_freq, count(*) AS sentences
    FROM uses AS one JOIN uses AS other USING (doc_id, sentence_start)
    -- A name that is nested in another does not count as appearing with it.
    WHERE one.entity_id < other.entity_id AND (one.stop <= other.first OR other.stop <= one.first)
    GROUP BY one.entity_id, other.entity_id
)
SELECT one.name, other.name AS other_name, counted.doc_freq, sentences, counted.entity_id, other_id
FROM counted JOIN nodes AS one ON one.entity_id = counted.entity_id JOIN nodes AS other ON other.entity_id = other_id
ORDER BY counted.doc_freq DESC, sentences DESC, one.name, other_name
LIMIT top;
COMMENT ON MACRO TABLE entity_pairs IS
    'Pairs of leading entities that share a sentence. Those that do so in the most documents come first.';
