"""Prefect tasks: retries, logs and artifacts around one library call each."""
