"""Build the targets of a batch from the gold spans, and compute its losses."""

import numpy as np
import torch

from nerpipe.models.batches import Batch
from nerpipe.models.devices import to_device
from nerpipe.models.memory import phrase_keys
from nerpipe.models.network import Network
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, ranges


def damped_weights(sequence: TokenSequence, max_span: int, damping: float) -> np.ndarray:
    """Return a loss weight for each span, as [token, length - 1], which is lower for common phrases.

    A term list counts each phrase once, so common phrases must not dominate training.
    """
    counts = []
    for keys in phrase_keys(sequence.word_hashes, max_span):
        _, phrase, uses = np.unique(keys, return_inverse=True, return_counts=True)
        counts.append(uses[phrase])
    return np.stack(counts, axis=1).astype(np.float32) ** -damping


def batch_losses(
    network: Network,
    logits: torch.Tensor,
    batch: Batch,
    gold: TokenSpans,
    n_labels: int,
    weights: np.ndarray | None = None,
) -> list[torch.Tensor]:
    """Return a loss for each of the head's tasks. `gold` has the spans of the whole sequence."""
    windows, max_span = batch.windows, network.head.max_span
    first = gold.start.searchsorted(windows.start)
    counts = gold.start.searchsorted(windows.end) - first
    spans = gold[ranges(first, counts)]
    rows = spans.start + np.repeat(batch.first_row - windows.start, counts)
    widths = spans.end - spans.start - 1
    known = (widths < max_span) & (spans.label < n_labels)
    grid = np.zeros((len(batch.token), max_span, n_labels), np.bool_)
    grid[rows[known], widths[known], spans.label[known]] = True
    owned, device = batch.owned_spans(max_span), network.device
    if weights is not None:
        owned = owned * weights[batch.token]
    return network.head.losses(logits, to_device(grid, device).float(), to_device(owned, device))
