"""The learn stage: make examples from corpora, and make and judge models with them."""
