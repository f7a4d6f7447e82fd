"""Fingerprints of sentences and passages. Publishing finds page furniture and near copies by them."""
