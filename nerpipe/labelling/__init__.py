"""Concept labels: the spans of a text that are Wikipedia titles and read as noun phrases."""
