-- These macros search for any words, whether or not a model found them. They scan the texts, and need no index.

CREATE MACRO internal.passage(body, from_char, to_char) AS
regexp_replace(substr(body, from_char + 1, to_char - from_char), '[\s\pZ]+', ' ', 'g');
COMMENT ON MACRO internal.passage IS 'A part of a text, on one line. Not public.';

CREATE MACRO internal.pattern(phrase) AS
'(?i)' || replace(replace(regexp_escape(nullif(internal.wording(phrase), '')), '\ ', '[\s\pZ]+'), '\''', '[''’]');
COMMENT ON MACRO internal.pattern IS 'A regular expression for some words, in any case and spacing. Not public.';

-- Chinese, Japanese and Thai put no spaces between words, so a match may have their letters right beside it.
CREATE MACRO internal.joins_word(letters) AS
regexp_matches(letters, '^[\pL\pN\pM]{2}$') AND NOT regexp_matches(letters, '[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]');
COMMENT ON MACRO internal.joins_word IS 'Whether two adjacent characters belong to the same word. Not public.';

CREATE MACRO internal.text_uses(corpus_name, pattern, required, also_required) AS TABLE
WITH cut AS (
    SELECT doc_id, regexp_split_to_array(text, pattern) AS gaps, regexp_extract_all(text, pattern) AS matches
    FROM documents
    WHERE corpus = corpus_name AND regexp_matches(text, required) AND regexp_matches(text, also_required)
),
matched AS (
    SELECT
        doc_id, generate_subscripts(matches, 1) AS number, unnest(matches) AS found,
        unnest(gaps[:len(matches)]) AS before, unnest(gaps[2:]) AS after
    FROM cut
),
measured AS (
    SELECT
        doc_id, number, found, length(found) AS size, length(before) AS gap,
        internal.joins_word(right(before, 1) || left(found, 1)) OR internal.joins_word(right(found, 1) || left(after, 1)) AS is_inside
    FROM matched
),
placed AS (
    SELECT doc_id, found, is_inside, size, sum(gap + size) OVER (PARTITION BY doc_id ORDER BY number)::INTEGER AS end_char
    FROM measured
)
SELECT
    placed.doc_id, (placed.end_char - size)::INTEGER AS start_char, placed.end_char, found,
    count(furniture.doc_id) > 0 AS is_boilerplate
FROM placed LEFT JOIN (FROM boilerplate_passages WHERE corpus = corpus_name) AS furniture
    ON furniture.doc_id = placed.doc_id AND furniture.start_char < placed.end_char AND placed.end_char - size < furniture.end_char
WHERE NOT is_inside
GROUP BY placed.doc_id, placed.end_char, size, found;
COMMENT ON MACRO TABLE internal.text_uses IS
    'The places where a pattern matches whole words. Only texts that match both required patterns are searched. Not '
    'public.';

CREATE MACRO internal.possible_uses(corpus_name, phrase, type_name, words) AS TABLE
WITH meant AS MATERIALIZED (
    FROM internal.meaning(corpus_name, phrase, internal.known_type(corpus_name, type_name)) WHERE NOT words
)
SELECT DISTINCT doc_id, start_char, end_char, is_boilerplate
FROM internal.mentions_of(corpus_name, (SELECT entity_id FROM meant), (SELECT term_id FROM meant), type_name, true)
UNION ALL
SELECT doc_id, start_char, end_char, is_boilerplate FROM internal.text_uses(
    (SELECT corpus_name WHERE NOT EXISTS (FROM meant)), internal.pattern(phrase), internal.pattern(phrase), ''
)
WHERE NOT internal.is_id(phrase);
COMMENT ON MACRO TABLE internal.possible_uses IS
    'The places where an entity or a term is mentioned. If the phrase is neither, the texts are searched for its words. '
    'Not public.';

CREATE MACRO internal.uses(corpus_name, phrase, type_name, words, boilerplate) AS TABLE
WITH found AS MATERIALIZED (FROM internal.possible_uses(corpus_name, phrase, type_name, words))
SELECT doc_id, start_char, end_char FROM found WHERE boilerplate OR NOT is_boilerplate
UNION ALL
SELECT error(message), NULL, NULL FROM internal.not_found(corpus_name, phrase, 'words') WHERE NOT EXISTS (FROM found);
COMMENT ON MACRO TABLE internal.uses IS
    'Like internal.possible_uses, but it leaves out boilerplate unless asked. If nothing matches, it raises an error that '
    'lists the nearest terms. Not public.';

CREATE MACRO internal.search_parts(words) AS [
    sized[7:] FOR sized IN list_reverse_sort(list_distinct([
        lpad(length(part)::VARCHAR, 6, '0') || trim(replace(part, '"', ''))
        FOR part IN regexp_extract_all(lower(translate(internal.wording(words), '“”', '""')), '"[^"]*[^" ][^"]*"|[^ "]+')
    ]))
];
COMMENT ON MACRO internal.search_parts IS 'The words of a search, and its phrases in quotation marks, with the longest first. Not public.';

CREATE MACRO search(corpus_name, words, outlet := NULL, since := NULL, until := NULL, boilerplate := false, top := 20) AS TABLE
WITH in_text AS MATERIALIZED (
    SELECT doc_id, start_char, is_boilerplate, lower(internal.wording(found)) AS part
    FROM internal.text_uses(
        corpus_name,
        list_aggregate([internal.pattern(one) FOR one IN internal.search_parts(words)], 'string_agg', '|'),
        internal.pattern(internal.search_parts(words)[1]),
        coalesce(internal.pattern(internal.search_parts(words)[2]), '')
    )
),
counted AS MATERIALIZED (
    SELECT doc_id, part, count(*) AS uses, min(start_char) AS first
    FROM in_text
    WHERE boilerplate OR NOT is_boilerplate
    GROUP BY doc_id, part
),
-- The score is BM25 without its extra weight for rare words, since every document that is scored has all the words.
scored AS MATERIALIZED (
    SELECT
        doc_id, sum(uses)::BIGINT AS freq, arg_max(first, (length(part), part)) AS start_char, count(*) OVER () AS n_found,
        sum(uses * 2.2 / (uses + 0.3 + 0.9 * n_words / usual_words)) AS score
    FROM counted JOIN internal.chosen_documents(corpus_name, outlet, since, until) USING (doc_id),
        (SELECT n_words / n_documents AS usual_words FROM corpora WHERE corpus = corpus_name)
    GROUP BY doc_id
    HAVING count(*) >= len(internal.search_parts(words))
    ORDER BY score DESC, doc_id
    LIMIT top
)
SELECT
    published, documents.outlet, title, internal.passage(text, greatest(start_char - 80, 0), start_char + 160) AS excerpt,
    freq, score, n_found, url, doc_id, start_char
FROM documents JOIN scored USING (doc_id)
WHERE corpus = corpus_name
UNION ALL BY NAME
SELECT error(message)::VARCHAR AS title
FROM internal.not_found(corpus_name, words, 'document with')
WHERE NOT EXISTS (SELECT doc_id FROM in_text GROUP BY doc_id HAVING count(DISTINCT part) >= len(internal.search_parts(words)))
ORDER BY score DESC, doc_id;
COMMENT ON MACRO TABLE search IS
    'The documents that contain all of the given words, with the best match first. Quotation marks keep a phrase together.';
