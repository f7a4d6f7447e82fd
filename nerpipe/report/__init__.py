"""The report: the explorer's pages, stored in one HTML file."""
