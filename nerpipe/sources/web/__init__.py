"""Turn HTML from any kind of source into the text of an article."""
