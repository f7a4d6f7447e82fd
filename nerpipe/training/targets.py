"""What a network is asked to give for a batch."""

import numpy as np
import torch

from nerpipe.models.batches import Batch
from nerpipe.models.network import Network
from nerpipe.text.spans import TokenSpans, ranges


def batch_losses(
    network: Network, logits: torch.Tensor, batch: Batch, gold: TokenSpans, n_labels: int
) -> list[torch.Tensor]:
    """One for each of the head's tasks. `gold` has the spans of the whole sequence."""
    windows, max_span = batch.windows, network.head.max_span
    first = gold.start.searchsorted(windows.start)
    counts = gold.start.searchsorted(windows.end) - first
    spans = gold[ranges(first, counts)]
    rows = spans.start + np.repeat(batch.first_row - windows.start, counts)
    widths = spans.end - spans.start - 1
    known = (widths < max_span) & (spans.label < n_labels)
    grid = torch.zeros(len(batch.token), max_span, n_labels)
    grid.numpy()[rows[known], widths[known], spans.label[known]] = 1
    owned = torch.from_numpy(batch.owned_spans(max_span))
    return network.head.losses(logits, grid.to(network.device), owned.to(network.device))
