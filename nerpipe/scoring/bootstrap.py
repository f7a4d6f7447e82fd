"""Tell whether one model is better than another, by resampling the test documents many times."""

from collections import defaultdict

import numpy as np

from nerpipe.errors import NerpipeError
from nerpipe.scoring.evaluation import Compared, Comparison
from nerpipe.text.words import Indices

_DRAWS = 10_000
_CELLS_AT_ONCE = 5_000_000


def compare_models(own: Compared, other: Compared, other_name: str) -> Comparison:
    """Run a paired bootstrap of micro F1. Each draw scores both models on the same documents."""
    if list(map(set, own.gold)) != list(map(set, other.gold)):
        raise NerpipeError(
            f"{other_name}: the two models are scored on different gold spans, since their types or "
            "kinds differ. Compare two models of the same types."
        )
    counts = np.hstack([_by_document(own), _by_document(other)])
    if len(counts) < 2:
        raise NerpipeError(
            "The examples are of one document, and an interval needs many. Give more."
        )
    chance, size = np.random.default_rng(0), max(_CELLS_AT_ONCE // len(counts), 1)
    evenly = np.full(len(counts), 1 / len(counts))
    draws = (
        chance.multinomial(len(counts), evenly, min(size, _DRAWS - n))
        for n in range(0, _DRAWS, size)
    )
    drawn = _f1(np.concatenate([times @ counts for times in draws]))
    gains, [(f1, other_f1)] = drawn[:, 0] - drawn[:, 1], _f1(counts.sum(0, keepdims=True)).tolist()
    low, high = np.percentile(gains, [2.5, 97.5]).tolist()
    return Comparison(
        other=other_name,
        f1=f1,
        other_f1=other_f1,
        difference=f1 - other_f1,
        low=low,
        high=high,
        share_ahead=float((gains > 0).mean()),
        documents=len(counts),
        draws=_DRAWS,
    )


def _by_document(compared: Compared) -> Indices:
    """For each document, count the right spans, and the total of gold and found spans."""
    counts: defaultdict[str, Indices] = defaultdict(lambda: np.zeros(2, np.int64))
    for doc, gold, found in zip(compared.documents, compared.gold, compared.found, strict=True):
        counts[doc] += len({*gold} & {*found}), len({*gold}) + len({*found})
    return np.array([*counts.values()])


def _f1(totals: Indices) -> np.ndarray:
    return 2 * totals[:, ::2] / np.maximum(totals[:, 1::2], 1)
