"""The ranked term list: written as a glossary, and read back with a reviewer's decisions."""
