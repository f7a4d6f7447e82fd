"""HTML, wherever it comes from, as article text."""
