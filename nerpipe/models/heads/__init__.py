"""A head turns the vectors of tokens into labelled spans.

To add one, write a module and name it in `HEADS`. The docstrings give a tensor's axes in brackets.
For example, [row, length - 1, label] is indexed by the batch row at which a span starts, then by
the span's length in tokens less one, and then by label.
"""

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
"""The class that `cross_entropy` skips.

Rows are masked with it, because selecting the wanted rows would mean waiting for the GPU.
"""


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
        """Return the logits for a batch.

        `tokens_left` is `Batch.tokens_left`. `states` holds the phrase memory's state for each
        span, as [row, length - 1].
        """
        raise NotImplementedError

    def losses(
        self, logits: torch.Tensor, gold: torch.Tensor, owned: torch.Tensor
    ) -> list[torch.Tensor]:
        """Return one loss for each task.

        `gold` has the axes [row, length - 1, label]. `owned` masks the spans that count in this
        batch.
        """
        raise NotImplementedError

    def scores(self, logits: torch.Tensor, tokens_left: torch.Tensor) -> torch.Tensor:
        """Return scores from 0 to 1, as [row, length - 1, label]. A span that is ruled out has 0."""
        raise NotImplementedError

    def spans(self, logits: torch.Tensor, tokens_left: torch.Tensor, floor: float) -> TokenSpans:
        """Return the spans that score above `floor`. Their starts and ends are rows of the batch."""
        scores = self.scores(logits, tokens_left).round(decimals=SCORE_DECIMALS)
        places = (scores > floor).nonzero()
        row, width, label = places.cpu().numpy().T
        return TokenSpans(row, row + width + 1, label, scores[places.unbind(1)].cpu().numpy())

    def decide(self, spans: TokenSpans, sequence: TokenSequence, floor: float) -> TokenSpans:
        """Make the final choice among the spans of all batches.

        A head overrides this if it looks beyond one sentence.
        """
        return spans

    def to_eight_bits(self) -> None:
        """Convert to eight bits for extraction on a CPU. The head can't be trained afterwards."""

    def task_weights(self, task: int) -> list[nn.Parameter]:
        return list(self.parameters())


def winner_only(probabilities: torch.Tensor) -> torch.Tensor:
    best, index = probabilities.max(-1, keepdim=True)
    return torch.zeros_like(probabilities).scatter_(-1, index, best)
