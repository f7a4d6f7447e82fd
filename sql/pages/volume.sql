SELECT date_trunc($unit, published)::DATE AS period, count(*) AS doc_freq
FROM documents
WHERE $chosen AND published BETWEEN $first AND $last
GROUP BY period
ORDER BY period;
