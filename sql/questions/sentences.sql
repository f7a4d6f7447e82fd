-- These macros show the sentences behind a count, and count one entity or term by outlet and by spelling.

-- No sentence is stored for words that no model found, so the text around them takes its place.
CREATE MACRO internal.placed_uses(corpus_name, phrase, type_name, words, boilerplate) AS TABLE
WITH meant AS MATERIALIZED (FROM internal.meaning(corpus_name, phrase, NULL) WHERE NOT words)
SELECT DISTINCT
    doc_id, sentence_start, sentence_end, start_char, end_char, surface,
    is_outermost OR (SELECT entity_id IS NOT NULL FROM meant) AS is_apart
FROM internal.mentions_of(corpus_name, (SELECT entity_id FROM meant), (SELECT term_id FROM meant), NULL, boilerplate)
WHERE type_name IS NULL OR its_type = internal.known_type(corpus_name, type_name)
UNION ALL
SELECT doc_id, greatest(start_char - 120, 0), end_char + 120, start_char, end_char, found, true
FROM internal.text_uses(
    (SELECT corpus_name WHERE NOT EXISTS (FROM meant)), internal.pattern(phrase), internal.pattern(phrase), ''
)
WHERE (boilerplate OR NOT is_boilerplate) AND NOT internal.is_id(phrase) AND type_name IS NULL;
COMMENT ON MACRO TABLE internal.placed_uses IS
    'The places where an entity, a term or any other words occur, each with its sentence and its spelling. Not public.';

CREATE MACRO sentences(
    corpus_name, phrase, beside := NULL, inside := NULL, holding := NULL, spelled_as := NULL,
    outlet := NULL, since := NULL, until := NULL, words := false, boilerplate := false, top := 50, type := NULL
) AS TABLE
WITH partner AS MATERIALIZED (
    FROM internal.known_meaning(corpus_name, coalesce(beside, inside, holding), NULL)
    WHERE coalesce(beside, inside, holding) IS NOT NULL
),
partner_uses AS (
    SELECT doc_id, sentence_start, own_start AS other_start, own_end AS other_end
    FROM internal.sentences_of(corpus_name, (SELECT entity_id FROM partner), (SELECT term_id FROM partner), NULL, NULL, NULL, boilerplate)
    WHERE beside IS NOT NULL
    UNION ALL
    SELECT doc_id, sentence_start, start_char, end_char
    FROM internal.mentions_of(corpus_name, NULL, (SELECT group_id FROM partner), NULL, boilerplate)
    WHERE beside IS NULL AND coalesce(inside, holding) IS NOT NULL
),
found AS MATERIALIZED (
    SELECT doc_id, published, sentence_start, sentence_end, start_char, end_char, min(other_start) AS other_start, max(other_end) AS other_end
    FROM internal.placed_uses(corpus_name, phrase, type, words, boilerplate)
    JOIN internal.chosen_documents(corpus_name, outlet, since, until) USING (doc_id)
    LEFT JOIN partner_uses USING (doc_id, sentence_start)
    WHERE (spelled_as IS NULL OR internal.wording(surface) = internal.wording(spelled_as)) AND CASE
        WHEN beside IS NOT NULL THEN is_apart AND (end_char <= other_start OR other_end <= start_char)
        WHEN inside IS NOT NULL THEN other_start <= start_char AND end_char <= other_end
        WHEN holding IS NOT NULL THEN start_char <= other_start AND other_end <= end_char
        ELSE true
    END
    GROUP BY doc_id, published, sentence_start, sentence_end, start_char, end_char
),
newest AS (
    SELECT DISTINCT doc_id, published, sentence_start FROM found ORDER BY published DESC NULLS LAST, doc_id, sentence_start LIMIT top
),
marked AS (
    SELECT
        doc_id, sentence_start, max(sentence_end) AS sentence_end,
        list_sort(list({start_char: start_char, end_char: end_char})) AS places,
        list_sort(list_distinct(list(CASE WHEN other_start IS NOT NULL THEN {start_char: other_start, end_char: other_end} END))) AS other_places
    FROM found SEMI JOIN newest USING (doc_id, sentence_start)
    GROUP BY doc_id, sentence_start
)
SELECT
    published, documents.outlet, title, substr(text, sentence_start + 1, sentence_end - sentence_start) AS sentence,
    url, doc_id, sentence_start, places, other_places, totals.*
FROM documents JOIN marked USING (doc_id), (
    SELECT count(*) AS freq, count(DISTINCT (doc_id, sentence_start)) AS n_sentences, count(DISTINCT doc_id) AS doc_freq FROM found
) AS totals
WHERE corpus = corpus_name
ORDER BY published DESC NULLS LAST, doc_id, sentence_start;
COMMENT ON MACRO TABLE sentences IS
    'The sentences that mention an entity, a term or any words, newest first. Every row also has the totals. To narrow '
    'them, name a second term or entity in one of three parameters: beside (it is elsewhere in the sentence), inside (the '
    'first is inside it) or holding (the first contains it).';

CREATE MACRO term_outlets(corpus_name, phrase, since := NULL, until := NULL, words := false, boilerplate := false, top := 50) AS TABLE
WITH uses AS (
    SELECT doc_id, count(*) AS freq FROM internal.uses(corpus_name, phrase, NULL, words, boilerplate) GROUP BY doc_id
)
SELECT its_outlet AS outlet, count(freq) AS doc_freq, count(*) AS n_documents, count(freq) / count(*) AS share, sum(freq)::BIGINT AS freq
FROM internal.chosen_documents(corpus_name, NULL, since, until) LEFT JOIN uses USING (doc_id)
WHERE its_outlet IS NOT NULL
GROUP BY its_outlet
HAVING doc_freq > 0
ORDER BY doc_freq DESC, its_outlet
LIMIT top;
COMMENT ON MACRO TABLE term_outlets IS 'For each outlet: how many of its documents mention an entity, a term or any words.';

CREATE MACRO term_spellings(
    corpus_name, phrase, outlet := NULL, since := NULL, until := NULL, words := false, boilerplate := false, top := 50
) AS TABLE
SELECT internal.wording(surface) AS spelling, sum(uses)::BIGINT AS freq
FROM (
    SELECT surface, count(*) AS uses
    FROM internal.placed_uses(corpus_name, phrase, NULL, words, boilerplate)
    SEMI JOIN internal.chosen_documents(corpus_name, outlet, since, until) USING (doc_id)
    GROUP BY surface
)
GROUP BY spelling
ORDER BY freq DESC, spelling
LIMIT top;
COMMENT ON MACRO TABLE term_spellings IS 'How the texts spell an entity, a term or any words, letter for letter, and how often.';
