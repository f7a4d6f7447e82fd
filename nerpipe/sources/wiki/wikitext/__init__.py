"""Wikitext to prose. `cleaner.py` has the order of the steps."""
