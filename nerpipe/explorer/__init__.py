"""The server behind `nerpipe explore`, which serves the pages from the live database."""
