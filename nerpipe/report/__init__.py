"""One HTML page about a workspace. `content` asks the database, and assets/report.js draws it."""
