"""Local files and URLs. This package is below all the others, and imports no stage."""
