"""Scores of found spans against gold ones."""
