"""DuckDB: the private engine that the stages use, and queries on the published file."""
