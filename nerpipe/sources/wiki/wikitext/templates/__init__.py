"""Render the text that templates show in a sentence. To add a template, list it in `table.py`."""
