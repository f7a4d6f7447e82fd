"""A stored network, compiled for extraction on a CPU."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from nerpipe.models.batches import CNN_WINDOW, Batch, cut_windows, pack_batches, window_sizes
from nerpipe.models.compiled.encoder import Encoder
from nerpipe.models.compiled.graph import Graph, Weights
from nerpipe.models.compiled.names_head import NamesHead
from nerpipe.models.compiled.span_head import SpanHead
from nerpipe.models.memory import PhraseMemory
from nerpipe.models.scores import check_finite
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, without_crossing
from nerpipe.text.texts import grouped_by_size

_ROWS = 1024  # At this size, a batch's tensors stay in the processor's cache.
# This many batches share one table of word parts, which takes about 15 MB and at most 130 MB.
_BATCHES_A_TABLE = 64


class CompiledNetwork:
    def __init__(self, description: dict[str, Any], weights: Weights, saved: Path) -> None:
        """`saved` is the folder that the encoder wrote."""
        settings = description["head"]
        head = NamesHead if settings["kind"] == "names" else SpanHead
        self.encoder = Encoder(description["encoder"], weights, saved)
        self.head = head(settings, weights, description["labels"])
        self.memory: PhraseMemory | None = None
        self.allows_crossing = True
        self.max_span = self.head.max_span
        self.window, self.margin = window_sizes(CNN_WINDOW, self.max_span)
        self._n_rows, graph = max(_ROWS, self.window + 1), Graph()
        vectors = self.encoder.write(graph, self._n_rows)
        self._program = graph.compile(*self.head.write(graph, vectors, self._n_rows))

    def spans_above(self, floor: float, sequence: TokenSequence) -> TokenSpans:
        spans = self.head.spans(self._outputs(sequence), sequence, floor)
        return spans if self.allows_crossing else without_crossing(spans)

    def _outputs(self, sequence: TokenSequence) -> Iterator[tuple[Batch, list[np.ndarray]]]:
        form_vectors = self.encoder.form_vectors(sequence.vocabulary)
        states = self.memory.recall(sequence, self.max_span) if self.memory else None
        windows = cut_windows(sequence.sentence_edges, size=self.window, margin=self.margin)
        batches = pack_batches(windows, self._n_rows, pad=True)
        for group in grouped_by_size(batches, lambda _: 1, _BATCHES_A_TABLE):
            inputs = self.encoder.inputs(sequence, form_vectors, group)
            for batch, own in zip(group, inputs, strict=True):
                outputs = self._program(**own, **self.head.inputs(batch, states))
                check_finite(outputs[0].sum())
                yield batch, outputs
