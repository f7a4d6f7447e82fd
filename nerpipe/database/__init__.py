"""Access to DuckDB, both for the stages' private work and for queries on the published file."""
