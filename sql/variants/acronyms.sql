-- Link each acronym to the long form that the corpus defines it as.
--
-- Reads: members, counts, definitions.
-- Leaves: links.

CREATE OR REPLACE TEMP TABLE links AS
WITH defined AS MATERIALIZED (
    SELECT concept_id, arg_max(group_id, (members.freq, spelling)) AS group_id, any_value(doc_freq) AS doc_freq
    FROM members JOIN counts USING (concept_id)
    WHERE concept_id IN (SELECT unnest([short_id, long_id]) FROM definitions)
    GROUP BY ALL
),
meanings AS (
    SELECT
        short.group_id AS from_id,
        long.group_id AS to_id,
        count(DISTINCT text_hash) AS documents,
        min(wording) AS wording,
        max(short.doc_freq) / max(long.doc_freq) AS imbalance
    FROM definitions
    JOIN defined AS short ON short.concept_id = short_id
    JOIN defined AS long ON long.concept_id = long_id
    GROUP BY ALL
)
SELECT
    from_id, to_id, 'acronym' AS reason,
    format('"{}" in {} document{}', wording, documents, if(documents = 1, '', 's')) AS evidence
FROM meanings
-- An acronym is not linked if it has rival meanings, or if it is far commoner than its long form. One "ultrasound (US)"
-- in a news archive must not decide what "US" means.
QUALIFY 3 * documents >= 2 * sum(documents) OVER (PARTITION BY from_id) AND imbalance <= 30;
