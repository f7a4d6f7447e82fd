"""The command `nerpipe serve`. It builds on the flows, and no other command imports it."""
