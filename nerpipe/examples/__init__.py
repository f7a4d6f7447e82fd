"""Examples: texts with labelled spans, whatever file they came from."""
