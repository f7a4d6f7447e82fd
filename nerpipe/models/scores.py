"""What the torch networks and the compiled ones must agree on, in turning logits into scores."""

import math

import numpy as np

from nerpipe.errors import NerpipeError

SCORE_DECIMALS = 4
EDGE_LOGIT = -4.0
"""A token is tried as the edge of a name above this logit, which is a chance of one in fifty."""


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def check_finite(sum_of_scores: float) -> None:
    """NaN is above no threshold, so it would pass for a text with no mentions."""
    if math.isnan(sum_of_scores):
        raise NerpipeError(
            "The model's scores are not numbers: its sums overflow on this device, or its weights "
            "are damaged. Try --device cpu, or train it again."
        )
