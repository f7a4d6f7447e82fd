"""`nerpipe explore`: the pages, served from the live database."""
