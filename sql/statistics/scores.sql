-- Score the counted concepts. `forms` has each one's normal form and its frequency in general language.
--
-- Reads: counts, type_counts, nesting, forms, kept, counted.
-- Leaves: stats, type_stats.

CREATE OR REPLACE TEMP TABLE stats AS
WITH holders AS (
    SELECT inner_id AS concept_id, avg(counts.freq) AS mean_freq
    FROM nesting JOIN counts ON counts.concept_id = outer_id
    GROUP BY ALL
),
corpus AS (
    SELECT sum(n_words) AS n_words FROM kept SEMI JOIN counted USING (text_hash)
)
SELECT
    counts.* EXCLUDE (score_sum, run_id),
    concept,
    -- This is Frantzi, Ananiadou and Mima's C-value. The length has 1 added to it, so that single words don't all score 0.
    log2(forms.n_words + 1) * (freq - coalesce(mean_freq, 0)) AS c_value,
    log2(freq * 1e9 / corpus.n_words) - if(zipf < 1, 1, zipf) * log2(10) AS keyness,
    CASE
        WHEN getvariable('is_ranked') THEN score_sum / freq / 1e4
        -- wordfreq takes a phrase to be nearly as common as its rarest word, which makes a phrase's keyness too low.
        -- The factor 1.5 makes up for that.
        ELSE coalesce(keyness, 1) * if(forms.n_words > 1, 1.5, 1) * ln(1 + sqrt(doc_freq::DOUBLE * standalone_freq))
    END AS termhood,
    false AS is_proper
FROM counts
JOIN forms USING (concept_id)
LEFT JOIN holders USING (concept_id)
CROSS JOIN corpus;

CREATE OR REPLACE TEMP TABLE type_stats AS
SELECT type_counts.*, concept FROM type_counts JOIN forms USING (concept_id);
