"""An encoder and a head, and the order in which a sequence passes through them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch
from torch import nn

from nerpipe.errors import NerpipeError
from nerpipe.models.batches import Batch, Windows, cut_windows, pack_batches
from nerpipe.models.encoders import ENCODERS, Encoder
from nerpipe.models.heads import HEADS, Head
from nerpipe.models.memory import PhraseMemory, States
from nerpipe.settings import parse_settings
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans

_INFERENCE_ROWS = 1024
_CONTEXT = 8
_SCORE_DECIMALS = 4


@dataclass(frozen=True)
class Part:
    """The choice of an encoder or a head, with its checked settings."""

    kind: str
    builder: Any
    settings: Any

    def table(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self.settings)}


def choose_encoder(table: Mapping[str, Any], where: str) -> Part:
    return _choose(ENCODERS, table, f"{where}, [encoder]")


def choose_head(table: Mapping[str, Any], where: str) -> Part:
    return _choose(HEADS, table, f"{where}, [head]")


def _choose(kinds: dict[str, str], table: Mapping[str, Any], where: str) -> Part:
    settings = dict(table)
    kind = settings.pop("kind", None)
    if kind not in kinds:
        raise NerpipeError(f"{where}: there is no kind {kind!r}. Use one of: {', '.join(kinds)}.")
    builder = resolve_name(kinds[kind])
    return Part(kind, builder, parse_settings(builder.Settings, settings, where))


@dataclass(frozen=True)
class Inputs:
    """A sequence as one network reads it."""

    windows: Windows
    prepared: Any
    states: States | None


class Network(nn.Module):
    def __init__(self, encoder: Encoder, head: Head, memory: PhraseMemory | None) -> None:
        super().__init__()
        self.encoder, self.head, self.memory = encoder, head, memory

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def read(self, sequence: TokenSequence, states: States | None = None) -> Inputs:
        if states is None and self.memory:
            states = self.memory.recall(sequence, self.head.max_span)
        margin = self.head.max_span + _CONTEXT
        windows = cut_windows(sequence, size=max(self.encoder.window, 3 * margin), margin=margin)
        return Inputs(windows, self.encoder.prepare(sequence), states)

    def forward(self, inputs: Inputs, batch: Batch) -> torch.Tensor:
        states = None
        if inputs.states is not None:
            in_window = np.arange(self.head.max_span) < batch.tokens_left[:, None]
            states = torch.from_numpy(inputs.states[batch.token] * in_window).long().to(self.device)
        return self.head(self.encoder(inputs.prepared, batch), states)

    @torch.inference_mode()
    def find_spans(self, inputs: Inputs, floor: float) -> TokenSpans:
        """Every span that scores above `floor`."""
        self.eval()
        found = []
        for batch in pack_batches(inputs.windows, _INFERENCE_ROWS, pad=self.encoder.pads_batches):
            with torch.autocast("cuda", enabled=self.device.type == "cuda"):
                logits = self(inputs, batch)
            scores = self.head.scores(logits).cpu().numpy().round(_SCORE_DECIMALS)
            owned = batch.owned_spans(self.head.max_span)
            row, width, label = np.nonzero((scores > floor) & owned[:, :, None])
            start = batch.token[row]
            found.append(TokenSpans(start, start + width + 1, label, scores[row, width, label]))
        return TokenSpans.gather(found)

    def tasks(self) -> list[tuple[list[nn.Parameter], list[nn.Parameter]]]:
        """For each of the head's losses, the encoder's and the head's weights that it trains."""
        return [(list(self.encoder.parameters()), list(self.head.parameters()))]
