-- The newest diagnosis of the corpus under its current model.

SELECT trust, made_at::DATE AS made, is_concern, explanation
FROM (
    FROM diagnosis.runs JOIN corpora USING (corpus, model)
    WHERE corpus = $corpus
    ORDER BY made_at DESC, name
    LIMIT 1
) JOIN diagnosis.findings USING (name)
ORDER BY is_concern DESC, measure;
