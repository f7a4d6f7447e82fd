"""The Prefect tasks. Each wraps one library call with retries, logs and artifacts."""
