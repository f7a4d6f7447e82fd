"""Constants and functions for turning logits into scores.

The torch networks and the compiled ones must agree on these.
"""

import math

import numpy as np

from nerpipe.errors import NerpipeError

SCORE_DECIMALS = 4
EDGE_LOGIT = -4.0
"""A token is tried as the start or end of a name if its logit is above this.

That is a chance of about one in fifty.
"""


def softmax(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return odds / odds.sum(-1, keepdims=True)


def check_finite(sum_of_scores: float) -> None:
    """Raise an error if the scores hold NaN.

    NaN is never above a threshold, so the text would otherwise just seem to have no mentions.
    """
    if math.isnan(sum_of_scores):
        raise NerpipeError(
            "The model's scores are not numbers: its sums overflow on this device, or its weights "
            "are damaged. Try --device cpu, or train it again."
        )
