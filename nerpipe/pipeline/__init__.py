"""The stages, as plain functions: ingest, extract, publish and label."""
