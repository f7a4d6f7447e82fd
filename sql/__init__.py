"""Every table of the database, and the SQL that fills it."""
