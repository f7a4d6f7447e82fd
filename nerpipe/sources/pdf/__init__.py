"""Turn the pages of a PDF into paragraphs in reading order."""
