"""The Prefect flows. They only declare the deployments' parameters and pass them on."""
