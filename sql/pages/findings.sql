-- List the findings of the newest diagnosis of the corpus under its current model.

SELECT CASE WHEN is_concern THEN 'Concern' ELSE 'Fine' END AS verdict, explanation, trust, made_at
FROM (
    FROM diagnosis.runs JOIN corpora USING (corpus, model)
    WHERE corpus = $corpus
    ORDER BY made_at DESC, name
    LIMIT 1
) JOIN diagnosis.findings USING (name)
ORDER BY is_concern DESC, measure
LIMIT $top;
