-- Compute termhood for the model `patterns`. That model finds every noun phrase, so how often a phrase stands alone
-- says little about it, and it needs a formula of its own.
--
-- Reads: stats, counts, nesting, forms, kept, counted.
-- Leaves: stats, changed.

UPDATE stats SET termhood = scored.termhood, is_proper = weight < 0.39
FROM (
    -- A term's inflected forms count together.
    WITH based AS MATERIALIZED (
        SELECT concept_id, concept, n_words, zipf, freq, score_sum, hash(coalesce(base, regexp_replace(concept, 's$', ''))) AS base
        FROM forms JOIN counts USING (concept_id)
    ),
    holders AS (
        SELECT base, max(held) AS held
        FROM (
            SELECT own.base, sum(nesting.freq) AS held
            FROM nesting JOIN based AS own ON own.concept_id = inner_id JOIN based AS holder ON holder.concept_id = outer_id
            GROUP BY own.base, holder.base
        )
        GROUP BY base
    ),
    pooled AS MATERIALIZED (
        SELECT
            base, sum(freq) AS uses, sum(score_sum) / sum(freq) / 1e4 AS weight,
            -- Count its uses outside the longer phrase that most often contains it. "insuffisance" has few, since it is
            -- nearly always part of one longer term.
            greatest(sum(freq) - coalesce(any_value(held), 0), 0) AS free_uses,
            log2(sum(freq) * 1e9 / any_value(size)) - greatest(arg_max(coalesce(zipf, 3), (freq, concept_id)), 1.5) * log2(10) AS keyness
        FROM based LEFT JOIN holders USING (base), (SELECT sum(n_words) AS size FROM kept SEMI JOIN counted USING (text_hash))
        GROUP BY base
    ),
    by_word AS (
        -- The values are rounded to whole numbers, so that the sum is the same in any order.
        SELECT phrase.concept_id, avg(round(keyness * 1e4)::BIGINT) / 1e4 AS word_keyness
        FROM (SELECT concept_id, unnest(regexp_split_to_array(concept, '[ '']')) AS word FROM based) AS phrase
        JOIN based AS single ON single.concept = word
        JOIN pooled USING (base)
        WHERE length(word) > 3 OR word <> lower(word)
        GROUP BY ALL
    )
    SELECT
        concept_id, weight,
        weight * (keyness + coalesce(word_keyness, keyness)) / 2 * sqrt(ln(1 + free_uses) * sqrt((1 + free_uses) / (1 + uses)))
            -- Symbols from formulas and tables are as rare in general language as terms are, so their score is halved.
            * if(regexp_matches(concept, '(^| )\d|_|\p{Ll}\d|^\P{Lu}{1,3}$|\p{Latin}\p{Greek}|\p{Greek}\p{Latin}'), 0.5, 1) AS termhood
    FROM based JOIN pooled USING (base) LEFT JOIN by_word USING (concept_id)
) AS scored
WHERE stats.concept_id = scored.concept_id;
