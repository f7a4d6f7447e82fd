"""Leave most sentences out of a backward pass, without changing the gradient's expected value.

A task for long spans has next to nothing to learn from most sentences. Each sentence is therefore
kept with a chance that grows with the size of its gradient, and a kept gradient is divided by that
chance. The encoder skips the sentences that are left out.
"""

import numpy as np
import torch

from nerpipe.models.batches import Batch
from nerpipe.models.devices import to_device


def sample_sentences(gradient: torch.Tensor, *, batch: Batch, noise: float) -> torch.Tensor:
    """Return a sample of the logits' gradient, which has a row for each row of the batch."""
    squares = gradient.flatten(1).square().sum(1).cpu().numpy().astype(np.float64)
    chances = keeping_chances(np.sqrt(np.add.reduceat(squares, batch.first_row)), noise)
    kept = torch.rand(len(chances)).numpy() < chances
    factors = np.divide(1, chances, out=np.zeros(len(chances), np.float32), where=kept)
    by_row = np.repeat(factors, np.diff(batch.first_row, append=len(gradient)))
    return gradient * to_device(by_row, gradient.device)[:, None, None]


def keeping_chances(sizes: np.ndarray, noise: float) -> np.ndarray:
    """Return the chance with which to keep each sentence, given the size of its gradient.

    The choice of a batch's sentences already gives its gradient a variance of about the sum of the
    squared sizes. Sampling adds at most `noise` times as much.
    """
    ordered = np.sort(sizes)
    # If every sentence from some size up is sure to be kept, the smaller ones add this variance.
    added = ordered * ordered.cumsum() - np.square(ordered).cumsum()
    sure_from = ordered[added <= noise * np.square(sizes).sum()].max()
    return np.divide(sizes, sure_from, out=np.ones_like(sizes), where=sizes < sure_from)
