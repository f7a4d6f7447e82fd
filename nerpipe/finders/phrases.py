"""Find every occurrence of a user's phrases, whatever their case or spacing.

Text is cut into atoms, which are words and single marks. The stored list has a hash of every
beginning of every phrase. From each atom, the search adds one atom at a time and stops at the first
hash that the list lacks. The time therefore depends on the length of the text, and hardly at all on
the number of phrases.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from numpy.typing import NDArray

from nerpipe.models.folder import ModelFolder
from nerpipe.text.phrases import phrase_key
from nerpipe.text.sentences import PARAGRAPH_BREAK
from nerpipe.text.sequence import numbered
from nerpipe.text.spans import CharSpans
from nerpipe.text.texts import Texts
from nerpipe.text.words import INVISIBLE, LETTER, UNSPACED_SCRIPTS, Indices

Hashes = NDArray[np.uint64]
UNTYPED = ""
_SPACED_LETTERS = rf"(?:(?!{UNSPACED_SCRIPTS}){LETTER})++"
_ATOM = re.compile(
    rf"([A-Za-z]++(?=[ ,.])|{_SPACED_LETTERS}(?:[\xad\u200c\u200d\u2060]++{_SPACED_LETTERS})*+"
    rf"|[^\s\x00-\x1f{INVISIBLE}])"
)
_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class _Atoms:
    hashes: Hashes
    starts: Indices
    ends: Indices
    is_mark: NDArray[np.bool_]

    @classmethod
    def of(cls, text: str) -> Self:
        pieces = _ATOM.split(text)  # gap, atom, gap, ..., gap
        edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
        forms, form = numbered(pieces[1::2])
        hashes = np.fromiter(map(phrase_key, forms), np.uint64, len(forms))
        is_mark = np.array([not atom[0].isalnum() for atom in forms], np.bool_)
        return cls(hashes[form], edges[:-1:2], edges[1::2], is_mark[form])

    def extended(self, so_far: Hashes, first: Indices, width: int) -> Hashes:
        """Extend by one atom the hashes of the phrases of `width` atoms that start at `first`."""
        hashes = (so_far ^ so_far >> np.uint64(29)) + self.hashes[first + width]
        if width == 1:
            # The only space that counts is one after a mark that starts a phrase. It keeps ".NET"
            # from being found in "It ended. Net income fell".
            hashes += self.is_mark[first] & (self.starts[first + 1] > self.ends[first])
        return hashes * _MIX


def phrase_keys(phrases: list[str]) -> tuple[Hashes, Hashes]:
    """Return each phrase's hash, and the hashes of every beginning of every phrase.

    A phrase with no letter or digit has the hash 0.
    """
    atoms = _Atoms.of("\n".join(phrases))
    edges = atoms.starts.searchsorted(np.cumsum([0, *(len(phrase) + 1 for phrase in phrases)]))
    has_word = np.diff(np.append(0, (~atoms.is_mark).cumsum())[edges]) > 0
    keys, beginnings = np.zeros(len(phrases), np.uint64), [np.empty(0, np.uint64)]
    growing, width = np.flatnonzero(has_word), 0
    while len(growing):
        keys[growing] = atoms.extended(keys[growing], edges[growing], width)
        beginnings.append(keys[growing])
        width += 1
        growing = growing[edges[growing] + width < edges[growing + 1]]
    return keys, np.unique(np.concatenate(beginnings))


class PhraseFinder:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        (name,) = folder.description["files"]
        with pa.OSFile(str(folder.path / name)) as file:
            stored = pq.ParquetFile(file, read_dictionary=["type"]).read(["key", "type"])
        types = stored["type"].combine_chunks()
        self.keys: Hashes = stored["key"].to_numpy()
        self.labels: list[str] = types.dictionary.to_pylist()
        self.label: Indices = types.indices.fill_null(-1).to_numpy()
        """Each key's index in `labels`, or -1 if the key is only the beginning of a phrase."""

    def find(self, texts: Texts) -> CharSpans:
        return CharSpans.gather([*self._walk(texts)])

    def _walk(self, texts: Texts) -> Iterator[CharSpans]:
        atoms = _Atoms.of(texts.joined)
        breaks = [gap.start() for gap in PARAGRAPH_BREAK.finditer(texts.joined)]
        stops = atoms.starts.searchsorted(np.sort([*breaks, *texts.starts[1:]]))
        first, width = np.arange(len(atoms.starts)), 0
        stop, hashes = stops[stops.searchsorted(first, "right")], np.zeros(len(first), np.uint64)
        while len(first):
            hashes = atoms.extended(hashes, first, width)
            # The hashes are quicker to look up in sorted order.
            distinct, which = np.unique(hashes, return_inverse=True)
            row = (self.keys.searchsorted(distinct) % len(self.keys))[which]
            is_known = self.keys[row] == hashes
            whole = np.flatnonzero(is_known & (self.label[row] >= 0))
            start, end = atoms.starts[first[whole]], atoms.ends[first[whole] + width]
            yield CharSpans(start, end, self.label[row[whole]], np.ones(len(whole), np.float32))
            width += 1
            goes_on = is_known & (first + width < stop)
            first, stop, hashes = first[goes_on], stop[goes_on], hashes[goes_on]
