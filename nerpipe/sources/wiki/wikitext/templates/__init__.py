"""What templates show in a sentence. To cover another, add a line to `table.py`."""
