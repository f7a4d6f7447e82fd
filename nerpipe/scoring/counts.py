"""Precision, recall and F1. A score is None if there is nothing to compute it from."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean


@dataclass(frozen=True)
class Counts:
    gold: int
    found: int
    right: int

    @property
    def precision(self) -> float | None:
        return self.right / self.found if self.found else None

    @property
    def recall(self) -> float | None:
        return self.right / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        return 2 * self.right / (self.gold + self.found) if self.gold + self.found else None


@dataclass(frozen=True)
class Average:
    precision: float | None
    recall: float | None
    f1: float | None


def macro_average(groups: Iterable[Counts]) -> Average:
    """Average the scores of the groups that have gold spans, giving each the same weight.

    A group in which nothing was found scores 0.
    """
    scored = [group for group in groups if group.gold]
    if not scored:
        return Average(None, None, None)
    return Average(
        fmean(group.precision or 0 for group in scored),
        fmean(group.recall or 0 for group in scored),
        fmean(group.f1 or 0 for group in scored),
    )
