-- For each of the terms in $ids, find the sentences that open with the term and go on with $cue, such as "is a".

WITH cues AS MATERIALIZED (
    SELECT doc_id, start_char AS cue_start FROM internal.text_uses($corpus, $cue, $cue, '') WHERE NOT is_boilerplate
),
own AS MATERIALIZED (
    SELECT group_id, doc_id, sentence_start, sentence_end, start_char, end_char
    FROM mentions
    WHERE corpus = $corpus AND start_char - sentence_start <= 8 AND sentence_end - sentence_start BETWEEN 30 AND 400
        AND group_id IN (SELECT unnest($ids::BIGINT[]))
),
-- The gap between the term and the cue leaves room for an acronym in brackets.
found AS (
    FROM own JOIN cues USING (doc_id)
    WHERE cue_start - end_char BETWEEN 0 AND 14
    QUALIFY row_number() OVER (PARTITION BY group_id ORDER BY abs(sentence_end - sentence_start - 160), doc_id, start_char, cue_start) <= 12
)
SELECT
    group_id, internal.passage(text, sentence_start, sentence_end) AS sentence,
    internal.passage(text, sentence_start, start_char) AS before, internal.passage(text, end_char, sentence_end) AS after,
    coalesce(title, parse_filename(source)) AS source
FROM found JOIN documents USING (doc_id) JOIN records USING (corpus, doc_id)
WHERE corpus = $corpus AND status = 'kept'
ORDER BY group_id, abs(sentence_end - sentence_start - 160), doc_id, start_char;
