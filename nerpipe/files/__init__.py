"""Local files and URLs. This package is the lowest layer, and imports no stage of the pipeline."""
