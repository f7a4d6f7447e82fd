"""Choose terms on the evidence of a whole corpus.

A span model proposes candidates, and a ranker accepts some of them. Every occurrence of an accepted
term is then marked.
"""
