"""Exports of news archives. Each file holds many articles."""
