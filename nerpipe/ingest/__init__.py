"""The ingest stage: read sources into shards of text, and keep the catalogue of records."""
