"""Weigh the evidence on a corpus's candidates, accept the best, and mark them everywhere."""

from dataclasses import dataclass, field

import numpy as np

from nerpipe.term_ranking.evidence import Column, Evidence, Kind
from nerpipe.term_ranking.occurrences import Accepted

PROPOSAL_FLOOR = 0.01
"""A phrase is a candidate if the span model scores any of its occurrences above this."""


@dataclass(frozen=True, kw_only=True)
class RankerSettings:
    evidence: list[Kind]
    more_encoders: list[str] = field(default_factory=list)
    """Further encoders.

    Each gets a span model of its own, and all the models' scores are averaged.
    """


@dataclass(frozen=True, kw_only=True)
class Judge:
    """A network with one hidden layer. `weights` has a row for each of its units."""

    weights: list[list[float]]
    biases: list[float]
    last_weights: list[float]
    last_bias: float

    def logits(self, rows: Column) -> Column:
        hidden = np.maximum(rows @ np.array(self.weights).T + self.biases, 0)
        return hidden @ self.last_weights + self.last_bias


@dataclass(frozen=True, kw_only=True)
class Formula:
    """Scores candidates from some kinds of evidence, as the mean of a few judges' scores."""

    kinds: list[Kind]
    cut_off: float
    columns: list[str] = field(default_factory=list)
    judges: list[Judge] = field(default_factory=list)
    weights: dict[str, float] = field(default_factory=dict)
    """A model of format 1 has no judges.

    These weights and `bias` make a logistic regression instead.
    """
    bias: float = 0

    def scores(self, evidence: Evidence) -> Column:
        columns = evidence.columns(self.kinds)
        if self.judges:
            rows = np.column_stack([columns[name] for name in self.columns])
            logits = [judge.logits(rows) for judge in self.judges]
        else:
            weighed = (weight * columns[name] for name, weight in self.weights.items())
            logits = [sum(weighed, np.array(self.bias))]
        return (1 / (1 + np.exp(-np.array(logits)))).mean(0).round(4)


@dataclass(frozen=True, kw_only=True)
class Ranker:
    without_titles: Formula
    with_titles: Formula | None = None
    """A formula that also knows which candidates are Wikipedia titles.

    It is fitted only if titles were loaded for training, and used only if titles are loaded for
    extraction.
    """

    def accept(self, evidence: Evidence) -> Accepted:
        candidates = evidence.candidates
        formula = (evidence.titles is not None and self.with_titles) or self.without_titles
        scores = formula.scores(evidence) if len(candidates) else np.empty(0)
        kept = scores >= formula.cut_off
        return Accepted(candidates.keys[kept], scores[kept].astype("f4"), candidates.max_span)
