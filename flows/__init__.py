"""Prefect flows: the deployments' parameters, and nothing else."""
