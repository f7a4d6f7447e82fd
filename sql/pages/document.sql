SELECT doc_id, title, url, published, outlet, n_words, text FROM documents WHERE corpus = $corpus AND doc_id = $doc_id;
