-- These macros show a term or an entity in the text around it.

CREATE MACRO concordance(
    corpus_name, phrase, width := 50, top := 100,
    outlet := NULL, since := NULL, until := NULL, type := NULL, words := false, boilerplate := false
) AS TABLE
WITH newest AS (
    SELECT corpus, doc_id, start_char, end_char
    FROM internal.uses(corpus_name, phrase, type, words, boilerplate)
    JOIN internal.chosen_documents(corpus_name, outlet, since, until) USING (doc_id)
    ORDER BY published DESC NULLS LAST, doc_id, start_char, end_char
    LIMIT top
)
SELECT
    published,
    internal.passage(text, greatest(start_char - width, 0), start_char) AS before,
    internal.passage(text, start_char, end_char) AS mention,
    internal.passage(text, end_char, end_char + width) AS after,
    title, url, doc_id, start_char, documents.outlet
FROM documents JOIN newest USING (corpus, doc_id)
ORDER BY published DESC NULLS LAST, doc_id, start_char, end_char;
COMMENT ON MACRO TABLE concordance IS 'The uses of an entity, a term or any words, newest first, with width characters on each side. top := NULL gives all.';

-- Cutting sentences out of texts is slow, so a shortlist is first made from the mentions alone.
CREATE MACRO internal.best_sentences(corpus_name, ids, top, kind, outlet_name, since, until) AS TABLE
WITH uses AS (
    SELECT
        CASE kind WHEN 'entity' THEN entity_id WHEN 'term' THEN group_id ELSE concept_id END AS id,
        doc_id, start_char, end_char, sentence_start, sentence_end,
        score + is_outermost::INTEGER - 4 * is_boilerplate::INTEGER
            - abs(ln((sentence_end - sentence_start) / 140))
            - (start_char - sentence_start) / 400 AS fitness
    FROM mentions
    WHERE corpus = corpus_name AND id IN (SELECT unnest(ids))
        AND doc_id IN (SELECT doc_id FROM internal.chosen_documents(corpus_name, outlet_name, since, until))
),
shortlists AS (
    SELECT id, min({
        unfit: -fitness, doc_id: doc_id, start_char: start_char, end_char: end_char,
        sentence_start: sentence_start, sentence_end: sentence_end
    }) AS place
    FROM uses
    GROUP BY id, doc_id
    QUALIFY row_number() OVER (PARTITION BY id ORDER BY place) <= 2 * top + 2
),
sentences AS (
    SELECT
        id, published, title, url, documents.doc_id,
        internal.passage(text, place.sentence_start, place.sentence_end) AS sentence,
        internal.passage(text, place.start_char, place.end_char) AS mention,
        length(internal.passage(text, place.sentence_start, place.start_char)) AS mention_start,
        -- A whole sentence is preferred to a headline, a caption or half a quotation.
        place.unfit
            + 2 * (NOT regexp_matches(sentence, '[.!?。]["”’»)]?$'))::INTEGER
            + (NOT regexp_matches(sentence, '^[\p{Lu}\p{Lo}]'))::INTEGER
            + regexp_matches(sentence, '["“”]|^(He|She|It|They|I|We|This|That|But|And)\b')::INTEGER / 2 AS unfit
    FROM documents JOIN shortlists ON documents.doc_id = place.doc_id
    WHERE corpus = internal.known_corpus(corpus_name)
    QUALIFY row_number() OVER (PARTITION BY id, sentence ORDER BY unfit, documents.doc_id) = 1
)
SELECT row_number() OVER (PARTITION BY id ORDER BY unfit, doc_id) AS position, * EXCLUDE (unfit)
FROM sentences
QUALIFY position <= top;
COMMENT ON MACRO TABLE internal.best_sentences IS 'Examples for a list of ids of one kind: entity, term or concept. Not public.';

CREATE MACRO internal.subject_examples(corpus_name, ids, since, until) AS TABLE
SELECT id AS subject_id, sentence, best.title, best.url, documents.outlet, best.published, doc_id
FROM (
    FROM internal.best_sentences(corpus_name, ids, 1, 'entity', NULL, since, until)
    UNION ALL
    FROM internal.best_sentences(corpus_name, ids, 1, 'term', NULL, since, until)
) AS best JOIN documents USING (doc_id)
WHERE corpus = corpus_name;
COMMENT ON MACRO TABLE internal.subject_examples IS 'One sentence for each of a list of subjects. Not public.';

CREATE MACRO examples(corpus_name, phrase, top := 5, outlet := NULL, since := NULL, until := NULL, type := NULL) AS TABLE
WITH meant AS MATERIALIZED (FROM internal.known_meaning(corpus_name, phrase, type))
SELECT sentence, mention, published, title, url, doc_id
FROM (
    FROM internal.best_sentences(corpus_name, (SELECT list(entity_id) FROM meant), top, 'entity', outlet, since, until)
    UNION ALL
    FROM internal.best_sentences(corpus_name, (SELECT list(term_id) FROM meant), top, 'term', outlet, since, until)
)
ORDER BY position;
COMMENT ON MACRO TABLE examples IS
    'The best example sentences for a term or an entity, each from a different document. It prefers whole sentences of '
    'middling length that are not boilerplate.';
