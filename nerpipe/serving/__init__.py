"""`nerpipe serve`: it sits above the flows, and no other command imports it."""
