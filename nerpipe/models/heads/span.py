"""A head with a tagging layer for each span length.

It reads a span's first word, its last word and the mean of all its words.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from nerpipe.models import memory
from nerpipe.models.eight_bit import EightBitLinear
from nerpipe.models.heads import Head, winner_only
from nerpipe.settings import Count, Proportion


@dataclass(frozen=True, kw_only=True)
class SpanSettings:
    max_span: Count = 12
    width: Count = 64
    dropout: Proportion = 0.0
    memory: bool = False
    """Remember the training phrases: see `nerpipe.models.memory`."""
    grid: bool = False
    """Let each span see the spans that are one word longer, shorter or further on."""
    smoothing: Proportion = 0.0
    """The share of a gold span's target that goes to the spans that are one token off at an edge."""
    exclusive: bool = False
    """Give every span exactly one label, as part-of-speech tagging needs."""


class SpanHead(Head):
    Settings = SpanSettings

    def __init__(self, settings: SpanSettings, *, input_width: int, labels: list[str]) -> None:
        super().__init__()
        self.settings, n_labels = settings, len(labels)
        self.max_span, self.uses_memory = settings.max_span, settings.memory
        self.dropout = nn.Dropout(settings.dropout)
        self.parts: Any = nn.Linear(input_width, 3 * settings.width)
        self.length = nn.Parameter(torch.zeros(self.max_span, settings.width))
        # Each length's layer is the shared one plus its own, so rare lengths learn from common ones.
        self.shared_tagger = nn.Linear(settings.width, n_labels)
        nn.init.constant_(self.shared_tagger.bias, -4.0)
        self.own_tagger = nn.Parameter(torch.zeros(self.max_span, n_labels, settings.width))
        if settings.grid:
            self.grid = nn.Conv2d(settings.width, settings.width, 3, padding=1)
        if self.uses_memory:
            self.state = nn.Embedding(memory.n_states(n_labels), settings.width)
            nn.init.normal_(self.state.weight, std=0.1)
            self.known_parts = nn.Linear(4 * self.max_span, 3 * settings.width, bias=False)
            evidence = torch.from_numpy(memory.evidence(n_labels))
            self.register_buffer("evidence", evidence, persistent=False)

    def to_eight_bits(self) -> None:
        self.parts = EightBitLinear(self.parts)

    def forward(
        self, vectors: torch.Tensor, tokens_left: torch.Tensor, states: torch.Tensor | None
    ) -> torch.Tensor:
        by_length: Iterable[torch.Tensor] = self._span_vectors(vectors, states)
        if self.settings.grid:
            fits = torch.arange(self.max_span, device=vectors.device)[:, None] < tokens_left
            grid = torch.stack(list(by_length)) * fits[:, :, None]
            neighbours = self.grid(grid[None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[0]
            by_length = (grid + neighbours).relu_().unbind()
        logits = [
            functional.linear(hidden, self.shared_tagger.weight + own, self.shared_tagger.bias)
            for hidden, own in zip(by_length, self.own_tagger.unbind(), strict=True)
        ]
        return torch.stack(logits, dim=1).float()

    def _span_vectors(
        self, vectors: torch.Tensor, states: torch.Tensor | None
    ) -> Iterator[torch.Tensor]:
        """Yield the vectors of the spans of each length in turn, as [row, width]."""
        n_rows = len(vectors)
        parts = self.parts(self.dropout(vectors))
        if states is not None:
            parts = parts.addmm_(
                self._known_edges(states).to(parts), self.known_parts.weight.T.to(parts)
            )
        first, last, word = parts.chunk(3, dim=1)
        first, by_width = first.contiguous(), None if states is None else states.T.contiguous()
        last, word = (functional.pad(part, (0, 0, 0, self.max_span)) for part in (last, word))
        inside, first_gate = torch.zeros_like(first), first + 1
        for width in range(self.max_span):
            inside = inside + word[width : width + n_rows]
            hidden = torch.addcmul(first, first_gate, last[width : width + n_rows])
            hidden = hidden.add_(inside, alpha=1 / (width + 1))
            if by_width is None:
                hidden = hidden.add_(self.length[width].to(hidden.dtype))
            else:
                by_state = (self.state.weight + self.length[width]).to(hidden.dtype)
                hidden = hidden.add_(by_state.index_select(0, by_width[width]))
            yield hidden.relu_()

    def losses(
        self, logits: torch.Tensor, gold: torch.Tensor, owned: torch.Tensor
    ) -> list[torch.Tensor]:
        if self.settings.exclusive:
            each = -(logits.log_softmax(-1) * gold)
        else:
            if self.settings.smoothing:
                gold = smoothed(gold, self.settings.smoothing)
            each = functional.binary_cross_entropy_with_logits(logits, gold, reduction="none")
        return [(each.sum(-1) * owned).sum() / owned[:, 0].sum()]

    def scores(self, logits: torch.Tensor, tokens_left: torch.Tensor) -> torch.Tensor:
        return winner_only(logits.softmax(-1)) if self.settings.exclusive else logits.sigmoid()

    def _known_edges(self, states: torch.Tensor) -> torch.Tensor:
        """For each token, return the memory's evidence on the phrases that start or end at it."""
        starting = functional.embedding(states, self.get_buffer("evidence"))
        padded = functional.pad(starting, (0, 0, 0, 0, self.max_span, 0))
        ending = [
            padded[self.max_span - width : len(padded) - width, width]
            for width in range(self.max_span)
        ]
        return torch.cat([starting.flatten(1), *ending], dim=1)


def smoothed(gold: torch.Tensor, share: float) -> torch.Tensor:
    """Move `share` of each gold span's target to its four nearest spans, in equal parts.

    People often disagree on where a span ends, so a near miss should cost less than a wild one.
    This is the boundary smoothing of Zhu and Li (2022). `gold` is [row, length - 1, label].
    """
    padded = functional.pad(gold, (0, 0, 1, 1, 1, 1))
    same_start = padded[1:-1, 2:] + padded[1:-1, :-2]
    same_end = padded[2:, :-2] + padded[:-2, 2:]
    return (gold * (1 - share) + (same_start + same_end) * share / 4).clamp(max=1)
