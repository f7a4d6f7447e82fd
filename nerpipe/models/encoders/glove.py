"""Word vectors from a file in GloVe's text format, or from spaCy. They stay fixed in training."""

import json
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy
import torch
from torch import nn

from nerpipe.errors import NerpipeError
from nerpipe.models.spacy_pipelines import SPACY, pipeline_vectors
from nerpipe.sources.decoding import open_text
from nerpipe.sources.opening import source_file
from nerpipe.text.forms import plain_form

_WORDS, _VECTORS = "words.json", "vectors.safetensors"


class WordVectors(nn.Module):
    table: torch.Tensor

    def __init__(self, words: list[str], vectors: np.ndarray) -> None:
        """Row 0 of `vectors` is all zeros, and stands for unknown words."""
        super().__init__()
        self.words, self.width = words, vectors.shape[1]
        self.rows = {word: row for row, word in reversed(list(enumerate(words, 1)))}
        self.register_buffer("table", torch.from_numpy(vectors), persistent=False)

    @classmethod
    def named(cls, name: str) -> Self:
        """Read the vectors that `--encoder` names, which is a file or `spacy:NAME`."""
        return cls.of_pipeline(name) if name.startswith(SPACY) else cls.read(name)

    @classmethod
    def read(cls, location: str) -> Self:
        words: list[str] = []
        vectors: list[np.ndarray] = []
        with open_text(source_file(location), None) as lines:
            for number, line in enumerate(lines, 1):
                cells = line.rstrip("\r\n ").split(" ")
                # word2vec's text format is the same, after a line that gives the table's size.
                if not line.strip() or (number == 1 and len(cells) == 2 and cells[0].isdecimal()):
                    continue
                width = len(vectors[0]) if vectors else len(cells) - 1
                try:
                    if not 0 < width < len(cells):
                        raise ValueError
                    vectors.append(np.array(cells[-width:], np.float32).astype(np.float16))
                except ValueError:
                    raise NerpipeError(
                        f"{location}, line {number}: GloVe's text format has a word and then the "
                        "same count of numbers on every line. Give a file such as glove.6B.300d.txt."
                    ) from None
                words.append(" ".join(cells[:-width]))  # A few of GloVe's words hold spaces.
        if not words:
            raise NerpipeError(f"{location}: it is empty. Give a file such as glove.6B.300d.txt.")
        return cls(words, np.stack([np.zeros_like(vectors[0]), *vectors]))

    @classmethod
    def of_pipeline(cls, model: str) -> Self:
        words, rows, table = pipeline_vectors(model)
        return cls(words, np.pad(table.astype(np.float16)[rows], [(1, 0), (0, 0)]))

    @classmethod
    def load(cls, folder: Path) -> Self:
        vectors = safetensors.numpy.load_file(folder / _VECTORS)["vectors"]
        return cls(json.loads((folder / _WORDS).read_bytes()), vectors)

    def save(self, folder: Path) -> None:
        (folder / _WORDS).write_text(json.dumps(self.words))
        safetensors.numpy.save_file({"vectors": self.table.cpu().numpy()}, folder / _VECTORS)

    def look_up(self, forms: list[str]) -> np.ndarray:
        rows = self.rows
        plain = map(plain_form, forms)
        return np.array([rows.get(form) or rows.get(form.lower(), 0) for form in plain], np.int64)

    def forward(self, rows: np.ndarray) -> torch.Tensor:
        return self.table[torch.from_numpy(rows).to(self.table.device)].float()
