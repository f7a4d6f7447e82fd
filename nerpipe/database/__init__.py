"""DuckDB: statistics, the published file, and queries on it."""
