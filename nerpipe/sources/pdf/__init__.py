"""From the pages of a PDF to paragraphs in reading order."""
