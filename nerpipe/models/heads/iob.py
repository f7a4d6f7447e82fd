"""Flat tagging: each token begins a span, is inside one, or is outside."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from nerpipe.models.devices import to_device
from nerpipe.models.heads import IGNORED, Head
from nerpipe.settings import Count, Proportion
from nerpipe.text.spans import ranges


@dataclass(frozen=True, kw_only=True)
class IobSettings:
    max_span: Count = 24
    dropout: Proportion = 0.1


class IobHead(Head):
    Settings = IobSettings
    is_flat = True

    def __init__(self, settings: IobSettings, *, input_width: int, labels: list[str]) -> None:
        super().__init__()
        self.max_span, self.n_labels = settings.max_span, len(labels)
        self.layer = nn.Sequential(
            nn.Dropout(settings.dropout), nn.Linear(input_width, 1 + 2 * len(labels))
        )

    def forward(
        self, vectors: torch.Tensor, tokens_left: torch.Tensor, states: torch.Tensor | None
    ) -> torch.Tensor:
        """Return logits as [row, tag].

        The tags are O, then a B for each label, then an I for each.
        """
        return self.layer(vectors).float()

    def losses(
        self, logits: torch.Tensor, gold: torch.Tensor, owned: torch.Tensor
    ) -> list[torch.Tensor]:
        row, width, label = gold.nonzero().cpu().numpy().T
        tags = np.zeros(len(logits) + self.max_span, np.int64)
        tags[ranges(row + 1, width)] = np.repeat(1 + self.n_labels + label, width)
        tags[row] = 1 + label
        wanted = to_device(tags[: len(logits)], logits.device).where(owned[:, 0], IGNORED)
        return [functional.cross_entropy(logits, wanted)]

    def scores(self, logits: torch.Tensor, tokens_left: torch.Tensor) -> torch.Tensor:
        """Score each tagged span by the mean confidence of its tags.

        An I tag that continues no span begins a new one.
        """
        confidence, tag = logits.softmax(-1).max(-1)
        tagged, label = (tag > 0) & (tokens_left > 0), (tag - 1) % self.n_labels
        continues = tagged & (tag > self.n_labels) & tagged.roll(1) & (label == label.roll(1))
        starts = (tagged & ~continues).nonzero()[:, 0]
        ends = (tagged & ~continues.roll(-1)).nonzero()[:, 0] + 1
        fits = ends - starts <= self.max_span
        starts, ends = starts[fits], ends[fits]
        so_far = functional.pad(confidence.double().cumsum(0), (1, 0))
        scores = logits.new_zeros(len(logits), self.max_span, self.n_labels)
        mean = (so_far[ends] - so_far[starts]) / (ends - starts)
        scores[starts, ends - starts - 1, label[starts]] = mean.float()
        return scores
