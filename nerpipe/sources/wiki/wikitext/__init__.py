"""Turn wikitext into prose. `cleaner.py` shows the order of the steps."""
