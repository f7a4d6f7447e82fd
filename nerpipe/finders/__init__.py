"""Whatever finds spans: our networks, Hugging Face and spaCy models, and phrase lists."""
