"""Weigh the evidence on a corpus's candidates, accept the best, and mark them everywhere."""

from dataclasses import dataclass

import numpy as np

from nerpipe.term_ranking.evidence import Column, Evidence, Kind
from nerpipe.term_ranking.occurrences import Accepted

PROPOSAL_FLOOR = 0.01
"""A phrase is a candidate if the span model gives one occurrence more than this."""


@dataclass(frozen=True, kw_only=True)
class RankerSettings:
    evidence: list[Kind]


@dataclass(frozen=True, kw_only=True)
class Formula:
    """A logistic regression on the columns of some kinds of evidence."""

    kinds: list[Kind]
    weights: dict[str, float]
    bias: float
    cut_off: float

    def scores(self, evidence: Evidence) -> Column:
        columns = evidence.columns(self.kinds)
        logits = self.bias + sum(weight * columns[name] for name, weight in self.weights.items())
        return np.round(1 / (1 + np.exp(-logits)), 4)


@dataclass(frozen=True, kw_only=True)
class Ranker:
    without_titles: Formula
    with_titles: Formula | None = None
    """Fitted where titles were loaded, and used where they are."""

    def accept(self, evidence: Evidence) -> Accepted:
        candidates = evidence.candidates
        formula = (evidence.titles is not None and self.with_titles) or self.without_titles
        scores = formula.scores(evidence) if len(candidates) else np.empty(0)
        kept = scores >= formula.cut_off
        return Accepted(candidates.keys[kept], scores[kept].astype("f4"), candidates.max_span)
