"""Labelled spans, held in arrays, and how they nest."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nerpipe.text.words import Indices


@dataclass(frozen=True)
class Spans:
    """Sorted by start, then end, then label. Ends are exclusive."""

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
    """All the ranges `start, ..., start + length - 1`, end to end."""
    before = lengths.cumsum() - lengths
    return np.repeat(starts - before, lengths) + np.arange(lengths.sum())


def starting_within(starts: Indices, lows: Indices, highs: Indices) -> tuple[Indices, Indices]:
    """Pairs of indices: a range from low up to high, and a start in it. Starts must ascend."""
    first = starts.searchsorted(lows)
    counts = starts.searchsorted(highs) - first
    return np.repeat(np.arange(len(lows)), counts), ranges(first, counts)


def crossing_pairs(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Indices (earlier, later) of spans that overlap with neither holding the other."""
    earlier, later = starting_within(starts, starts + 1, ends)
    crosses = ends[later] > ends[earlier]
    return earlier[crosses], later[crosses]


def without_crossing(spans: TokenSpans) -> TokenSpans:
    """Of two spans that overlap without nesting, the one that scores less is dropped."""
    earlier, later = crossing_pairs(spans.start, spans.end)
    weaker = np.where(spans.score[earlier] < spans.score[later], earlier, later)
    return spans[np.bincount(weaker, minlength=len(spans)) == 0]


def nested_pairs(starts: Indices, ends: Indices) -> tuple[Indices, Indices]:
    """Indices (outer, inner) of every span that strictly holds another."""
    outer, inner = starting_within(starts, starts, ends)
    sizes = ends - starts
    holds = (ends[inner] <= ends[outer]) & (sizes[inner] < sizes[outer])
    return outer[holds], inner[holds]


def flattened(starts: Indices, ends: Indices) -> Indices:
    """Indices of spans that don't overlap: of two that do, the earlier, or else the longer."""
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
    """Level 1 holds no other span; any other level is one above the highest that it holds."""
    levels = np.ones(n_spans, np.int64)
    while (too_low := levels[outer] <= levels[inner]).any():
        levels[outer[too_low]] += 1
    return levels


def mean_scores(proposed: list[TokenSpans]) -> TokenSpans:
    """Spans of one label, from several models. One that a model lacks has its score of 0."""
    places = np.concatenate([spans.start << 32 | spans.end for spans in proposed])
    distinct, which = np.unique(places, return_inverse=True)
    total = np.bincount(which, np.concatenate([spans.score for spans in proposed]))
    scores = (total / len(proposed)).astype(np.float32)
    return TokenSpans(distinct >> 32, distinct & 0xFFFFFFFF, np.zeros_like(distinct), scores)
