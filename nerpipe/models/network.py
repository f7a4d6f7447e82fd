"""A network is an encoder and a head. It reads a sequence of tokens in batches of windows."""

from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from dataclasses import asdict, dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import numpy as np
import torch
from torch import nn

from nerpipe.errors import NerpipeError
from nerpipe.models.batches import Batch, Windows, cut_windows, pack_batches, window_sizes
from nerpipe.models.devices import fast_floats, to_device
from nerpipe.models.encoders import ENCODERS, Encoder
from nerpipe.models.heads import HEADS, Head
from nerpipe.models.memory import PhraseMemory, States
from nerpipe.models.scores import check_finite
from nerpipe.settings import parse_settings
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, without_crossing

_CPU_ROWS, _GPU_ROWS = 2048, 32_768


@dataclass(frozen=True)
class Component:
    """The choice of an encoder or a head, with its checked settings."""

    kind: str
    builder: Any
    settings: Any

    def table(self) -> dict[str, Any]:
        return {"kind": self.kind, **asdict(self.settings)}


def choose_encoder(table: Mapping[str, Any], where: str) -> Component:
    return _choose(ENCODERS, table, f"{where}, [encoder]")


def choose_head(table: Mapping[str, Any], where: str) -> Component:
    return _choose(HEADS, table, f"{where}, [head]")


def _choose(kinds: dict[str, str], table: Mapping[str, Any], where: str) -> Component:
    settings = dict(table)
    kind = settings.pop("kind", None)
    if kind not in kinds:
        raise NerpipeError(f"{where}: there is no kind {kind!r}. Use one of: {', '.join(kinds)}.")
    builder = resolve_name(kinds[kind])
    return Component(kind, builder, parse_settings(builder.Settings, settings, where))


@dataclass(frozen=True)
class Inputs:
    """A sequence of tokens, prepared for one particular network."""

    sequence: TokenSequence
    windows: Windows
    prepared: Any
    states: States | None


class Network(nn.Module):
    def __init__(
        self, encoder: Component, head: Component, labels: list[str], *, saved: Path | None = None
    ) -> None:
        """`saved` is the folder that the encoder wrote, or None at the start of training."""
        super().__init__()
        self.encoder: Encoder = encoder.builder.build(
            encoder.settings, max_span=head.settings.max_span, saved=saved
        )
        self.head: Head = head.builder(head.settings, input_width=self.encoder.width, labels=labels)
        self.memory: PhraseMemory | None = None
        self.allows_crossing = True
        """Whether spans may overlap without nesting. If not, the one that scores less is dropped."""
        self.most_rows = _GPU_ROWS
        """The limit on a batch's rows. It is halved whenever a batch doesn't fit on the GPU."""
        self.max_span = self.head.max_span
        self.window, self.margin = window_sizes(self.encoder.window, self.max_span)
        if self.window > (self.encoder.longest_window or self.window):
            raise NerpipeError(
                f"Spans of {self.head.max_span} tokens need windows of {self.window}, and this "
                f"encoder reads {self.encoder.longest_window} at most. Lower the head's max_span."
            )

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def read(self, sequence: TokenSequence, states: States | None = None) -> Inputs:
        if states is None and self.memory:
            states = self.memory.recall(sequence, self.head.max_span)
        windows = cut_windows(sequence.sentence_edges, size=self.window, margin=self.margin)
        prepared = self.encoder.prepare(sequence)
        self.encoder.read_ahead(prepared, windows)
        return Inputs(sequence, windows, prepared, states)

    def saved_by_encoder(self) -> dict[str, torch.Tensor]:
        return self.encoder.state_dict(prefix="encoder.") if self.encoder.saves_own_weights else {}

    def load_weights(self, weights: dict[str, np.ndarray]) -> None:
        tensors = {name: torch.from_numpy(weight) for name, weight in weights.items()}
        self.load_state_dict(tensors | self.saved_by_encoder())

    def to_eight_bits(self) -> None:
        self.encoder.to_eight_bits()
        self.head.to_eight_bits()

    def _batches(self, inputs: Inputs) -> Iterator[Batch]:
        windows = inputs.windows[self.encoder.reading_order(inputs.prepared, inputs.windows)]
        pad = self.encoder.pads_batches and self.device.type == "cpu"
        return pack_batches(windows, self._batch_rows(), pad=pad)

    def forward(self, inputs: Inputs, batch: Batch) -> torch.Tensor:
        states = None
        if inputs.states is not None:
            in_window = np.arange(self.head.max_span) < batch.tokens_left[:, None]
            states = to_device(inputs.states[batch.token] * in_window, self.device).long()
        tokens_left = to_device(batch.tokens_left, self.device)
        return self.head(self.encoder(inputs.prepared, batch), tokens_left, states)

    def spans_above(self, floor: float, sequence: TokenSequence) -> TokenSpans:
        return self.find_spans(self.read(sequence), floor)

    @torch.inference_mode()
    def find_spans(self, inputs: Inputs, floor: float) -> TokenSpans:
        """Return every span that scores above `floor`."""
        self.eval()
        while True:
            n_rows = self._batch_rows()
            try:
                found = [self._spans_in(inputs, batch, floor) for batch in self._batches(inputs)]
                break
            except torch.OutOfMemoryError as error:
                if n_rows <= self.window:
                    raise NerpipeError(
                        "The GPU has no room for one sentence. Free it, or use --device cpu."
                    ) from error
                self.most_rows = n_rows // 2
        spans = self.head.decide(TokenSpans.gather(found), inputs.sequence, floor)
        return spans if self.allows_crossing else without_crossing(spans)

    def _spans_in(self, inputs: Inputs, batch: Batch, floor: float) -> TokenSpans:
        # A GPU uses bfloat16, because some encoders overflow in float16. A CPU gets its speed from
        # eight-bit integers instead.
        with fast_floats(self.device) if self.device.type == "cuda" else nullcontext():
            logits = self(inputs, batch)
        check_finite(logits.sum().item())
        tokens_left = to_device(batch.tokens_left, self.device)
        rows = self.head.spans(logits, tokens_left, floor)
        start, length = batch.token[rows.start], rows.end - rows.start
        owned = (length <= batch.tokens_left[rows.start]) & batch.in_core[rows.start]
        return TokenSpans(start, start + length, rows.label, rows.score)[owned]

    def _batch_rows(self) -> int:
        return min(self.most_rows, _CPU_ROWS if self.device.type == "cpu" else _GPU_ROWS)

    @torch.inference_mode()
    def text_vectors(self, sequence: TokenSequence) -> np.ndarray:
        """Return a vector for each text: the sum of its tokens' vectors, scaled to unit length."""
        self.eval()
        inputs, sums = self.read(sequence), None
        for batch in self._batches(inputs):
            vectors = self.encoder.meanings(inputs.prepared, batch).float().cpu()
            if sums is None:
                sums = torch.zeros(len(sequence.text_edges) - 1, vectors.shape[1])
            texts = torch.from_numpy(sequence.text_of(batch.token[batch.in_core]))
            sums.index_add_(0, texts, vectors[torch.from_numpy(batch.in_core)])
        return np.empty((0, 1), "f4") if sums is None else nn.functional.normalize(sums).numpy()

    def tasks(self) -> list[tuple[list[nn.Parameter], list[nn.Parameter]]]:
        """For each of the head's losses, the encoder's and the head's weights that it trains."""
        if self.head.n_tasks == 1:
            return [(list(self.encoder.parameters()), list(self.head.parameters()))]
        tasks = range(self.head.n_tasks)
        return [(self.encoder.task_weights(task), self.head.task_weights(task)) for task in tasks]
