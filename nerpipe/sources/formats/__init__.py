"""One reader for each file format. `nerpipe.sources.file_types` says which reads what."""
