"""Heads: vectors to labelled spans. To add one, write a module and name it in `HEADS`."""

from typing import ClassVar

import torch
from torch import nn

from nerpipe.models.scores import SCORE_DECIMALS
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans

HEADS = {
    "span": "nerpipe.models.heads.span:SpanHead",
    "begin": "nerpipe.models.heads.begin:BeginHead",
    "iob": "nerpipe.models.heads.iob:IobHead",
    "names": "nerpipe.models.heads.names:NamesHead",
}
IGNORED = -100
"""The class that `cross_entropy` skips. Picking out the other rows would make a GPU wait."""


class Head(nn.Module):
    Settings: ClassVar[type]
    max_span: int
    """The longest span that it can find, in tokens."""
    uses_memory: bool = False
    is_flat: ClassVar[bool] = False
    """Whether it learns and finds only outermost spans."""
    finds_names: ClassVar[bool] = False
    """Whether its labels are types of names, and its examples are read as names."""
    n_tasks: int = 1
    """Each task has its own loss and its own optimiser."""

    def forward(
        self, vectors: torch.Tensor, tokens_left: torch.Tensor, states: torch.Tensor | None
    ) -> torch.Tensor:
        """Logits. `tokens_left` is the batch's; `states` are the phrase memory's, [row, length - 1]."""
        raise NotImplementedError

    def losses(
        self, logits: torch.Tensor, gold: torch.Tensor, owned: torch.Tensor
    ) -> list[torch.Tensor]:
        """One loss for each task. `gold` is [row, length - 1, label]; `owned` masks its spans."""
        raise NotImplementedError

    def scores(self, logits: torch.Tensor, tokens_left: torch.Tensor) -> torch.Tensor:
        """[row, length - 1, label], from 0 to 1. A span that the head rules out scores 0."""
        raise NotImplementedError

    def spans(self, logits: torch.Tensor, tokens_left: torch.Tensor, floor: float) -> TokenSpans:
        """The spans of a batch that score above `floor`. Their starts and ends count its rows."""
        scores = self.scores(logits, tokens_left).round(decimals=SCORE_DECIMALS)
        places = (scores > floor).nonzero()
        row, width, label = places.cpu().numpy().T
        return TokenSpans(row, row + width + 1, label, scores[places.unbind(1)].cpu().numpy())

    def decide(self, spans: TokenSpans, sequence: TokenSequence, floor: float) -> TokenSpans:
        """A last word on the spans of all batches, for a head that looks beyond one sentence."""
        return spans

    def to_eight_bits(self) -> None:
        """Get ready for extraction on a CPU. It can't be trained afterwards."""

    def task_weights(self, task: int) -> list[nn.Parameter]:
        return list(self.parameters())


def winner_only(probabilities: torch.Tensor) -> torch.Tensor:
    best, index = probabilities.max(-1, keepdim=True)
    return torch.zeros_like(probabilities).scatter_(-1, index, best)
