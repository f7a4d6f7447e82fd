"""The publish stage: count what was extracted, and build the database from it."""
