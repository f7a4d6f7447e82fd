"""A run on a corpus: what was asked for, its lock, its stages and its record."""
