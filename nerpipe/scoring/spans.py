"""Hold the gold or found spans of many texts in arrays.

Offsets are in characters, so a span counts even if it starts or ends inside a word.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.example import Span
from nerpipe.text.spans import nested_pairs, nesting_levels, starting_within
from nerpipe.text.words import Indices


@dataclass(frozen=True, kw_only=True)
class ScoredSpans:
    """Spans sorted by start and then by end. Offsets run through all the texts, laid end to end."""

    start: Indices
    end: Indices
    label: NDArray[np.str_]
    surface: list[str]

    @classmethod
    def of(cls, texts: Sequence[str], spans: Iterable[Iterable[Span]]) -> Self:
        starts, ends, labels, surfaces, offset = [], [], [], [], 0
        for text, in_text in zip(texts, spans, strict=True):
            for start, end, label in sorted(set(in_text)):
                starts.append(offset + start)
                ends.append(offset + end)
                labels.append(label)
                surfaces.append(text[start:end])
            offset += len(text)
        return cls(
            start=np.array(starts, np.int64),
            end=np.array(ends, np.int64),
            label=np.array(labels, np.str_),
            surface=surfaces,
        )

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def length(self) -> Indices:
        """Each span's length in space-separated words."""
        return np.array([len(surface.split()) for surface in self.surface], np.int64)

    @cached_property
    def level(self) -> Indices:
        return nesting_levels(len(self), *nested_pairs(self.start, self.end))


def same_place(gold: ScoredSpans, found: ScoredSpans) -> tuple[Indices, Indices]:
    """Return the index pairs of gold and found spans with the same edges, whatever their labels."""
    in_found, in_gold = starting_within(gold.start, found.start, found.start + 1)
    same = gold.end[in_gold] == found.end[in_found]
    return in_gold[same], in_found[same]


def level_among(gold: ScoredSpans, found: ScoredSpans) -> Indices:
    """Return the nesting level that each found span would have among the gold spans.

    A span that is right gets the same level as its gold span.
    """
    outer, inner = starting_within(gold.start, found.start, found.end)
    shorter = (gold.end - gold.start)[inner] < (found.end - found.start)[outer]
    held = (gold.end[inner] <= found.end[outer]) & shorter
    levels = np.ones(len(found), np.int64)
    np.maximum.at(levels, outer[held], gold.level[inner[held]] + 1)
    return levels
