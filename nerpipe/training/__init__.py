"""Train a model from examples."""
