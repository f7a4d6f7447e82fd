"""Labelled spans, held in arrays, and how they nest."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nerpipe.text.words import Indices


@dataclass(frozen=True)
class Spans:
    """Spans are sorted by start, then end, then label. Ends are exclusive."""

    start: Indices
    end: Indices
    label: Indices
    score: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: NDArray[np.bool_] | Indices) -> Self:
        return type(self)(
            self.start[chosen], self.end[chosen], self.label[chosen], self.score[chosen]
        )

    @classmethod
    def gather(cls, parts: list[Self]) -> Self:
        none = np.empty(0, np.int64)
        joined = cls(
            np.concatenate([none, *(part.start for part in parts)]),
            np.concatenate([none, *(part.end for part in parts)]),
            np.concatenate([none, *(part.label for part in parts)]),
            np.concatenate([none.astype(np.float32), *(part.score for part in parts)]),
        )
        return joined[np.lexsort((joined.label, joined.end, joined.start))]


class TokenSpans(Spans):
    """Starts and ends count the tokens of a `TokenSequence`."""


class CharSpans(Spans):
    """Starts and ends are positions in some `Texts`."""


def covered(spans: TokenSpans, n_tokens: int) -> NDArray[np.bool_]:
    """For each token, whether some span holds it."""
    size = n_tokens + 1
    depth = np.bincount(spans.start, minlength=size) - np.bincount(spans.end, minlength=size)
    return depth.cumsum()[:-1] > 0


def ranges(starts: Indices, lengths: Indices) -> Indices:
    """Concatenate the ranges `start, ..., start + length - 1` for all the starts and lengths."""
    before = lengths.cumsum() - lengths
    return np.repeat(starts - before, lengths) + np.arange(lengths.sum())


def starting_within(starts: Indices, lows: Indices, highs: Indices) -> tuple[Indices, Indices]:
    """Pair each range, from its low up to its high, with every start that lies in it.

    Return the indices of the ranges and of the starts. `starts` must be in ascending order.
    """
    first = starts.searchsorted(lows)
    counts = starts.searchsorted(highs) - first
    return np.repeat(np.arange(len(lows)), counts), ranges(first, counts)


def crossing_pairs(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Return the indices (earlier, later) of the pairs of spans that overlap without nesting."""
    earlier, later = starting_within(starts, starts + 1, ends)
    crosses = ends[later] > ends[earlier]
    return earlier[crosses], later[crosses]


def without_crossing(spans: TokenSpans) -> TokenSpans:
    """Drop the lower-scoring span of every pair that overlaps without nesting."""
    earlier, later = crossing_pairs(spans.start, spans.end)
    weaker = np.where(spans.score[earlier] < spans.score[later], earlier, later)
    return spans[np.bincount(weaker, minlength=len(spans)) == 0]


def nested_pairs(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Return the indices (outer, inner) of the pairs in which one span holds a shorter one."""
    outer, inner = starting_within(starts, starts, ends)
    sizes = ends - starts
    holds = (ends[inner] <= ends[outer]) & (sizes[inner] < sizes[outer])
    return outer[holds], inner[holds]


def flattened(starts: Indices, ends: Indices) -> Indices:
    """Choose spans that don't overlap, and return their indices.

    When two overlap, the earlier one is kept. If they start together, the longer one is kept.
    """
    order = np.lexsort((-ends, starts))
    kept, edge = [], 0
    for index, start, end in zip(
        order.tolist(), starts[order].tolist(), ends[order].tolist(), strict=True
    ):
        if start >= edge:
            kept.append(index)
            edge = end
    return np.array(kept, np.int64)


def nesting_levels(n_spans: int, outer: Indices, inner: Indices) -> Indices:
    """Give each span its level of nesting.

    A span that holds no other is at level 1. Any other is one level above the highest that it
    holds.
    """
    levels = np.ones(n_spans, np.int64)
    while (too_low := levels[outer] <= levels[inner]).any():
        levels[outer[too_low]] += 1
    return levels


def mean_scores(proposed: list[TokenSpans]) -> TokenSpans:
    """Average the scores that several models give to spans of a single label.

    A model that did not propose a span counts as giving it a score of 0.
    """
    places = np.concatenate([spans.start << 32 | spans.end for spans in proposed])
    distinct, which = np.unique(places, return_inverse=True)
    total = np.bincount(which, np.concatenate([spans.score for spans in proposed]))
    scores = (total / len(proposed)).astype(np.float32)
    return TokenSpans(distinct >> 32, distinct & 0xFFFFFFFF, np.zeros_like(distinct), scores)
