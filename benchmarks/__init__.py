"""Measurements. docs/benchmarks.md has the commands and their results."""
