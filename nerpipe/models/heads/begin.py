"""Waldis and Mazzola's tagging layers, one for each span length.

Each layer says whether a span of its length begins at a word.
"""

from dataclasses import dataclass, field
from typing import Any

import torch
from torch import nn
from torch.nn import functional

from nerpipe.models.dropout import Dropout
from nerpipe.models.heads import IGNORED, Head, winner_only
from nerpipe.settings import Count, Positive, Proportion


@dataclass(frozen=True, kw_only=True)
class BeginSettings:
    max_span: Count = 7
    dropout: Proportion = 0.0
    hidden_width: Count | None = None
    """If set, a tagging layer has two dense layers."""
    other_weight: list[Positive] = field(default_factory=list)
    """The weight of the class "other" for each length. The last also applies to longer spans."""
    begin_weight: list[Positive] = field(default_factory=list)
    """The weight of a "begin" class for each length, unless `label_weight` names its label."""
    label_weight: dict[str, Positive] = field(default_factory=dict)
    task_per_length: bool = True
    """Whether each length has its own optimiser. That costs a backward pass for each length."""


class BeginHead(Head):
    Settings = BeginSettings

    def __init__(self, settings: BeginSettings, *, input_width: int, labels: list[str]) -> None:
        super().__init__()
        self.max_span = settings.max_span
        self.n_tasks = settings.max_span if settings.task_per_length else 1
        self.layers = nn.ModuleList(
            _tagging_layer(settings, input_width, 1 + len(labels)) for _ in range(self.max_span)
        )
        self.register_buffer("class_weights", _class_weights(settings, labels), persistent=False)

    def forward(
        self, vectors: torch.Tensor, tokens_left: torch.Tensor, states: torch.Tensor | None
    ) -> torch.Tensor:
        """Return logits as [row, length - 1, class], where class 0 is "other"."""
        by_length = vectors.unbind() if vectors.dim() == 3 else [vectors] * self.max_span
        logits = [layer(own) for layer, own in zip(self.layers, by_length, strict=True)]
        return _StackLengths.apply(*logits).float()

    def losses(
        self, logits: torch.Tensor, gold: torch.Tensor, owned: torch.Tensor
    ) -> list[torch.Tensor]:
        # If a span has two labels, this head can learn only the first.
        is_span, label = gold.max(-1)
        classes = (is_span * (label + 1)).long().where(owned[:, :1], IGNORED)
        losses = [
            functional.cross_entropy(logits[:, width], classes[:, width], weight)
            for width, weight in enumerate(self.get_buffer("class_weights"))
        ]
        return losses if self.n_tasks > 1 else [torch.stack(losses).sum()]

    def scores(self, logits: torch.Tensor, tokens_left: torch.Tensor) -> torch.Tensor:
        return winner_only(logits.softmax(-1))[..., 1:]

    def task_weights(self, task: int) -> list[nn.Parameter]:
        return list((self.layers[task] if self.n_tasks > 1 else self).parameters())


class _StackLengths(torch.autograd.Function):
    """Stack the logits of the tagging layers.

    A task's loss depends on one layer alone. `torch.stack` would send zeros back through all the
    other layers, once for each task. This sends them nothing, which saves that work.
    """

    @staticmethod
    def forward(ctx: Any, *logits: torch.Tensor) -> torch.Tensor:
        return torch.stack(logits, dim=1)

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        by_length = zip(gradients[0].unbind(1), gradients[0].any(dim=(0, 2)).tolist(), strict=True)
        return tuple(gradient if matters else None for gradient, matters in by_length)


def _tagging_layer(settings: BeginSettings, input_width: int, n_classes: int) -> nn.Module:
    hidden = settings.hidden_width
    first = [nn.Linear(input_width, hidden), nn.ReLU()] if hidden else []
    last = nn.Linear(hidden or input_width, n_classes)
    return nn.Sequential(Dropout(settings.dropout), *first, last)


def _class_weights(settings: BeginSettings, labels: list[str]) -> torch.Tensor:
    def at(weights: list[float], width: int) -> float:
        return weights[min(width, len(weights) - 1)] if weights else 1.0

    def spelling(label: str) -> str:
        return "".join(filter(str.isalnum, label.lower()))  # "cell_line" matches "Cell Line".

    named = {spelling(label): weight for label, weight in settings.label_weight.items()}
    return torch.tensor(
        [
            [
                at(settings.other_weight, width),
                *(named.get(spelling(label), at(settings.begin_weight, width)) for label in labels),
            ]
            for width in range(settings.max_span)
        ]
    )
