"""Fixed word vectors that a small network has before training, stored in four bits a number.

A word has up to two vectors. One is looked up by the whole word, which may be unknown. The other is
made from its subword pieces, so every word can have one.
"""

import gzip
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from tokenizers import Tokenizer

from nerpipe.text.forms import plain_form
from nerpipe.text.phrases import phrase_key

Packed = NDArray[np.uint8]
"""Rows of four-bit numbers, two to a byte."""
CASINGS = (str.lower, str.capitalize, str.upper)
LEXICON_SCALE = 0.3
"""This factor brings the vectors near the size that the hashed features have after training."""
_WORDS, _PIECES, _TOKENIZER = "words.safetensors", "pieces.safetensors", "tokenizer.json.gz"
# With sixteen evenly spaced levels, this step gives the least error on a standard normal variable.
_STEP = 0.335
_UNPACKED = (np.stack(np.divmod(np.arange(256), 16), axis=1).astype(np.float32) - 7.5) * _STEP
_LONGEST_ACRONYM = 3


def pack(standardised: np.ndarray) -> Packed:
    steps = (standardised / _STEP + 7.5).round().clip(0, 15).astype(np.uint8)
    return steps[:, ::2] * 16 + steps[:, 1::2]


def _unpack(rows: Packed) -> np.ndarray:
    return _UNPACKED.take(rows, axis=0).reshape(len(rows), 2 * rows.shape[1])


def word_keys(words: list[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(phrase_key, words), np.int64, len(words)).astype(np.uint32)


@dataclass(frozen=True)
class WordTable:
    keys: NDArray[np.uint32]
    """The sorted hashes of the words, ignoring case."""
    vectors: Packed
    commonness: NDArray[np.uint8]
    """How common each of the word's `CASINGS` is, from 0 for unknown to 255."""

    @property
    def width(self) -> int:
        return 2 * self.vectors.shape[1] + len(CASINGS) + 1

    def look_up(self, forms: list[str]) -> np.ndarray:
        keys = word_keys(forms)
        rows = self.keys.searchsorted(keys) % len(self.keys)
        commonness = self.commonness[rows].astype(np.float32) / 32
        more_often_capitalised = 3 * np.tanh(3 * (commonness[:, 1:2] - commonness[:, :1]))
        found = np.hstack([_unpack(self.vectors[rows]), commonness, more_often_capitalised])
        found[self.keys[rows] != keys] = 0
        return found


@dataclass(frozen=True)
class PieceTable:
    tokenizer: Tokenizer
    vectors: Packed

    @property
    def width(self) -> int:
        return 2 * self.vectors.shape[1]

    def look_up(self, forms: list[str]) -> np.ndarray:
        """Return the mean vector of each form's pieces.

        A word in capitals that is too long for an acronym is read with only its first letter as a
        capital.
        """
        spellings = [
            f" {form.capitalize() if len(form) > _LONGEST_ACRONYM and form.isupper() else form}"
            for form in map(plain_form, forms)
        ]
        encodings = self.tokenizer.encode_batch_fast(spellings, add_special_tokens=False)
        pieces = [encoding.ids or [0] for encoding in encodings]
        counts = np.fromiter(map(len, pieces), np.int64, len(pieces))
        vectors = _unpack(self.vectors[np.fromiter(chain.from_iterable(pieces), np.int64)])
        if not forms:
            return vectors
        sums = np.add.reduceat(vectors, counts.cumsum() - counts)
        return sums / counts[:, None].astype(np.float32)


@dataclass(frozen=True)
class Lexicon:
    words: WordTable | None = None
    pieces: PieceTable | None = None

    @property
    def width(self) -> int:
        return sum(table.width for table in (self.words, self.pieces) if table)

    def look_up(self, forms: list[str]) -> np.ndarray:
        return np.hstack([table.look_up(forms) for table in (self.words, self.pieces) if table])

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        if self.words:
            safetensors.numpy.save_file(vars(self.words), folder / _WORDS)
        if self.pieces:
            safetensors.numpy.save_file({"vectors": self.pieces.vectors}, folder / _PIECES)
            described = self.pieces.tokenizer.to_str().encode()
            (folder / _TOKENIZER).write_bytes(gzip.compress(described, mtime=0))

    @classmethod
    def load(cls, folder: Path) -> Self:
        words = pieces = None
        if (folder / _WORDS).exists():
            words = WordTable(**safetensors.numpy.load_file(folder / _WORDS))
        if (folder / _PIECES).exists():
            described = gzip.decompress((folder / _TOKENIZER).read_bytes()).decode()
            vectors = safetensors.numpy.load_file(folder / _PIECES)["vectors"]
            pieces = PieceTable(Tokenizer.from_str(described), vectors)
        return cls(words, pieces)
