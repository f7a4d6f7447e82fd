"""The brief: what one refresh brought to a corpus."""
