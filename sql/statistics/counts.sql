-- Add the workers' new counts to those of the previous statistics. The counts of texts that have left are negative.
--
-- Reads: leaving, and for each table that it leaves, the views last_TABLE and tallied_TABLE.
-- Leaves: counts, type_counts, spellings, nesting, name_roles, sentences, passages, definitions, names.

CREATE OR REPLACE TEMP TABLE counts AS
SELECT
    concept_id,
    sum(COLUMNS('freq|score_sum'))::BIGINT,
    min(run_id) AS run_id
FROM (FROM last_counts UNION ALL BY NAME FROM tallied_counts)
GROUP BY concept_id
HAVING sum(freq) <> 0;

CREATE OR REPLACE TEMP TABLE type_counts AS
SELECT concept_id, label, sum(COLUMNS('freq'))::BIGINT
FROM (FROM last_type_counts UNION ALL BY NAME FROM tallied_type_counts)
GROUP BY concept_id, label
HAVING sum(freq) <> 0;

CREATE OR REPLACE TEMP TABLE spellings AS
SELECT concept_id, spelling, sum(COLUMNS('freq'))::BIGINT
FROM (FROM last_spellings UNION ALL BY NAME FROM tallied_spellings)
GROUP BY concept_id, spelling
HAVING sum(freq) <> 0;

CREATE OR REPLACE TEMP TABLE nesting AS
SELECT outer_id, inner_id, sum(freq)::BIGINT AS freq
FROM (FROM last_nesting UNION ALL BY NAME FROM tallied_nesting)
GROUP BY ALL
HAVING sum(freq) <> 0;

CREATE OR REPLACE TEMP TABLE name_roles AS
SELECT concept_id, sum(COLUMNS('freq'))::BIGINT
FROM (FROM last_name_roles UNION ALL BY NAME FROM tallied_name_roles)
GROUP BY concept_id
HAVING sum(name_freq + fragment_freq + title_freq) <> 0;

CREATE OR REPLACE TEMP VIEW passages AS
SELECT * EXCLUDE (filename)
FROM (FROM last_passages ANTI JOIN leaving USING (text_hash) UNION ALL BY NAME FROM tallied_passages);

CREATE OR REPLACE TEMP TABLE names AS
SELECT * EXCLUDE (filename)
FROM (FROM last_names ANTI JOIN leaving USING (text_hash) UNION ALL BY NAME FROM tallied_names);

CREATE OR REPLACE TEMP VIEW sentences AS
SELECT * EXCLUDE (filename)
FROM (FROM last_sentences ANTI JOIN leaving USING (text_hash) UNION ALL BY NAME FROM tallied_sentences);

CREATE OR REPLACE TEMP TABLE definitions AS
SELECT * EXCLUDE (filename)
FROM (FROM last_definitions ANTI JOIN leaving USING (text_hash) UNION ALL BY NAME FROM tallied_definitions);
