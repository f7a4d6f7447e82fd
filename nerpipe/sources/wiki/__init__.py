"""Readers of MediaWiki XML dumps and of WikiExtractor's output."""
