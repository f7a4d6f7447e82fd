"""Makes this folder's tiny character models, and Flair's own vectors for two sentences.

Run it where the `flair` extra is installed.
"""

import json
from pathlib import Path

import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import FlairEmbeddings
from flair.models import LanguageModel

HERE = Path(__file__).parent
SENTENCES = [["The", "IL-2", "gene", "binds", "Ärzte", "."], ["T", "cells"]]

torch.manual_seed(0)
expected = {"sentences": SENTENCES}
for direction, shape in {"forward": {"nlayers": 1}, "backward": {"nlayers": 2, "nout": 5}}.items():
    characters = Dictionary()
    for character in "\n -.0123456789ILTabcdefghijklmnopqrstuvwxyz":
        characters.add_item(character)
    model = LanguageModel(characters, direction == "forward", 6, embedding_size=4, **shape)
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.7)
    model.get_representation(["used"], "\n", " ")  # A used dictionary also stores its cache.
    model.save(HERE / f"{direction}.pt")
    sentences = [Sentence(tokens) for tokens in SENTENCES]
    FlairEmbeddings(str(HERE / f"{direction}.pt")).embed(sentences)
    expected[direction] = [
        [round(value, 6) for value in token.embedding.tolist()] for s in sentences for token in s
    ]
(HERE / "expected.json").write_text(json.dumps(expected) + "\n")
