"""A head for names. It picks the few tokens that may start or end a name, and types those spans.

It classifies each span as not a name, an outermost name or a name inside another.
`nerpipe.models.voting` then decides among the spans of a whole document.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from nerpipe.models.eight_bit import replace_linear_layers
from nerpipe.models.heads import Head
from nerpipe.models.scores import EDGE_LOGIT, SCORE_DECIMALS
from nerpipe.models.voting import LEAST_SCORE, decide_names
from nerpipe.settings import Count, Proportion
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, nested_pairs, starting_within
from nerpipe.text.words import Indices

_INSIDE_WIDTH = 14


@dataclass(frozen=True, kw_only=True)
class NamesSettings:
    max_span: Count = 14
    width: Count = 96
    dropout: Proportion = 0.0


class NamesHead(Head):
    Settings = NamesSettings
    finds_names = True

    def __init__(self, settings: NamesSettings, *, input_width: int, labels: list[str]) -> None:
        super().__init__()
        self.max_span, self.labels = settings.max_span, labels
        self.dropout = nn.Dropout(settings.dropout)
        # For each token, this gives a logit for starting a name and a logit for ending one. The
        # remaining outputs are summed over a span's tokens to describe its inside.
        self.token: Any = nn.Linear(input_width, 2 + _INSIDE_WIDTH)
        nn.init.constant_(self.token.bias[:2], -3.0)
        self.first = nn.Linear(input_width, settings.width)
        self.last = nn.Linear(input_width, settings.width)
        self.inside = nn.Linear(_INSIDE_WIDTH, settings.width)
        self.length = nn.Parameter(torch.zeros(self.max_span, settings.width))
        # Class 0 is "not a name". Each label then has a class as an outermost name, and after all
        # of those, a class as an inner name.
        self.classify = nn.Linear(settings.width, 1 + 2 * len(labels))

    def to_eight_bits(self) -> None:
        replace_linear_layers(self)

    def forward(
        self, vectors: torch.Tensor, tokens_left: torch.Tensor, states: torch.Tensor | None
    ) -> torch.Tensor:
        """Pass the vectors on, with dropout, in place of logits.

        `losses` and `spans` choose which spans to score, since in training that choice also depends
        on the gold spans.
        """
        return self.dropout(vectors.float())

    def losses(
        self, logits: torch.Tensor, gold: torch.Tensor, owned: torch.Tensor
    ) -> list[torch.Tensor]:
        vectors, is_owned = logits, owned.cpu().numpy()
        start, width, label = gold.nonzero().cpu().numpy().T
        is_inner = np.isin(np.arange(len(start)), nested_pairs(start, start + width + 1)[1])
        classes = np.zeros(is_owned.shape, np.int64)
        classes[start, width] = 1 + label + len(self.labels) * is_inner
        gold_edges = np.zeros((len(vectors), 2), np.bool_)
        gold_edges[start, 0] = gold_edges[np.minimum(start + width, len(vectors) - 1), 1] = True

        tokens = self.token(vectors)
        first, last = self._pairs((tokens[:, :2] > EDGE_LOGIT).cpu().numpy() | gold_edges)
        counted = is_owned[first, last - first]
        first, last = first[counted], last[counted]
        wanted = torch.from_numpy(classes[first, last - first]).to(vectors.device)
        of_spans = functional.cross_entropy(
            self._span_logits(vectors, tokens, first, last), wanted, reduction="sum"
        )
        words = owned[:, 0]
        of_edges = functional.binary_cross_entropy_with_logits(
            tokens[words, :2], torch.from_numpy(gold_edges).to(tokens)[words], reduction="sum"
        )
        return [(of_spans + of_edges / 2) / words.sum()]

    def spans(self, logits: torch.Tensor, tokens_left: torch.Tensor, floor: float) -> TokenSpans:
        """Return the spans that may be names, even those below `floor`, since the vote needs them.

        For an inner name, the label is its usual index plus the number of labels.
        """
        tokens = self.token(logits)
        first, last = self._pairs((tokens[:, :2] > EDGE_LOGIT).cpu().numpy())
        fits = last - first < tokens_left.cpu().numpy()[first]
        first, last = first[fits], last[fits]
        if not len(first):
            return TokenSpans.gather([])
        chances = self._span_logits(logits, tokens, first, last).softmax(-1)[:, 1:]
        scores = chances.cpu().numpy().round(SCORE_DECIMALS)
        span, label = np.nonzero(scores > LEAST_SCORE)
        return TokenSpans(first[span], last[span] + 1, label, scores[span, label])

    def decide(self, spans: TokenSpans, sequence: TokenSequence, floor: float) -> TokenSpans:
        names = decide_names(spans, sequence, self.labels)
        return names[names.score > floor]

    def _pairs(self, is_edge: np.ndarray) -> tuple[Indices, Indices]:
        """Return the first and last rows of every span from a possible start to a possible end."""
        starts, ends = np.flatnonzero(is_edge[:, 0]), np.flatnonzero(is_edge[:, 1])
        start, end = starting_within(ends, starts, starts + self.max_span)
        return starts[start], ends[end]

    def _span_logits(
        self, vectors: torch.Tensor, tokens: torch.Tensor, first: Indices, last: Indices
    ) -> torch.Tensor:
        def rows(values: torch.Tensor, chosen: Indices) -> torch.Tensor:
            return values.index_select(0, torch.from_numpy(chosen).to(values.device))

        def at(edges: Indices, layer: nn.Module) -> torch.Tensor:
            distinct, which = np.unique(edges, return_inverse=True)
            return rows(layer(rows(vectors, distinct)), which)

        # The running sum is in double precision, so that earlier rows don't change a span's sum.
        so_far = functional.pad(tokens[:, 2:].double().cumsum(0), (0, 0, 1, 0))
        inside = (rows(so_far, last + 1) - rows(so_far, first)).float()
        opening, closing = at(first, self.first), at(last, self.last)
        hidden = opening + closing + opening * closing + self.inside(inside)
        return self.classify((hidden + rows(self.length, last - first)).relu())
