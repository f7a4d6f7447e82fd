"""Score the spans that a model finds against gold spans, which are the annotated ones."""
