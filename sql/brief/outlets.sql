SELECT outlet, count(*) AS documents
FROM documents JOIN document_arrivals USING (corpus, doc_id)
WHERE corpus = $corpus AND run_id BETWEEN $first_run AND $last_run
GROUP BY outlet
ORDER BY documents DESC, outlet;
