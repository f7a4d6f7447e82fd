"""`nerpipe.models.heads.span` as a graph."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from nerpipe.models import memory
from nerpipe.models.batches import Batch
from nerpipe.models.compiled.graph import ZERO, Graph, Normed, Value, Weights, layer_weights
from nerpipe.models.scores import SCORE_DECIMALS, softmax
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans

# The memory's evidence comes in quarters. In these steps its weights are of the others' size.
_EVIDENCE_STEP = 1 / 16


class SpanHead:
    def __init__(self, settings: dict[str, Any], weights: Weights, labels: list[str]) -> None:
        self.weights, self.labels = weights, labels
        self.max_span, self.width = settings["max_span"], settings["width"]
        self.is_exclusive = settings.get("exclusive", False)

    def write(self, graph: Graph, vectors: Normed, n_rows: int) -> list[Value]:
        """The logits, as [length - 1, row, label]."""
        weights, fits = self.weights, graph.input("fits", "bool")
        states = None
        if "head.state.weight" in weights:
            states = graph.input("states", "int64")
        by_length: Iterable[Value] = self._span_vectors(vectors, states, n_rows)
        if "head.grid.weight" in weights:
            by_length = self._with_neighbours(list(by_length), fits, n_rows)
        shared, bias = layer_weights(weights, "head.shared_tagger")
        first, *others = (
            hidden.linear(shared + own, bias)
            for hidden, own in zip(by_length, weights["head.own_tagger"], strict=True)
        )
        return [first.join(*others).reshape(self.max_span, n_rows, -1)]

    def inputs(self, batch: Batch, states: memory.States | None) -> dict[str, np.ndarray]:
        fits = np.arange(self.max_span)[:, None] < batch.tokens_left
        if states is None:
            return {"fits": fits}
        return {
            "fits": fits,
            "states": np.multiply(states[batch.token].T, fits, dtype=np.int64, order="C"),
        }

    def _span_vectors(self, vectors: Normed, states: Value | None, n_rows: int) -> Iterator[Value]:
        weights, graph = self.weights, vectors.floats.graph
        rows, weight, step = vectors.as_bytes(), weights["head.parts.weight"], vectors.step
        if states:
            rows = rows.join(self._known_edges(states, n_rows), axis=1)
            weight = np.hstack([weight, weights["head.known_parts.weight"]])
            step = np.append(step, np.full(4 * self.max_span, _EVIDENCE_STEP, np.float32))
        first, last, word = (
            rows.eight_bit_linear(part, bias, step)
            for part, bias in zip(
                np.split(weight, 3), np.split(weights["head.parts.bias"], 3), strict=True
            )
        )
        beyond = np.zeros((self.max_span, self.width), np.float32)
        inside, gate = word, first + np.array(1, np.float32)
        last, word = last.join(beyond), word.join(beyond)
        for width, length in enumerate(weights["head.length"]):
            if width:
                inside += word.part(width, width + n_rows)
            mean = inside * np.array(1 / (width + 1), np.float32)
            hidden = gate * last.part(width, width + n_rows) + first + mean
            if states:
                by_state = graph.constant(weights["head.state.weight"] + length)
                yield (hidden + by_state.take(states.take(np.array(width)))).relu()
            else:
                yield (hidden + length).relu()

    def _known_edges(self, states: Value, n_rows: int) -> Value:
        """For each row, what is remembered of the phrases that start and that end at it."""
        row, width = np.ogrid[:n_rows, : self.max_span]
        starting = width * n_rows + row
        ending = np.where(row >= width, starting - width, starting.size)
        known = (
            states.reshape(-1).join(np.array([memory.UNSEEN])).take(np.hstack([starting, ending]))
        )
        evidence = (ZERO + memory.evidence(len(self.labels)) / _EVIDENCE_STEP).astype(np.uint8)
        return states.graph.constant(evidence).take(known).reshape(n_rows, -1)

    def _with_neighbours(self, by_length: list[Value], fits: Value, n_rows: int) -> Iterator[Value]:
        graph, first, *others = fits.graph, *by_length
        grid = first.join(*others).reshape(1, self.max_span, n_rows, -1)
        grid = graph.apply("Where", fits.reshape(-1, n_rows, 1), grid, np.array(0, np.float32))
        layer = layer_weights(self.weights, "head.grid")
        by_channel = graph.apply("Transpose", grid, perm=[0, 3, 1, 2])
        neighbours = graph.apply("Conv", by_channel, *layer, pads=[1] * 4)
        grid = (grid + graph.apply("Transpose", neighbours, perm=[0, 2, 3, 1])).relu()
        grid = grid.reshape(self.max_span, n_rows, -1)
        return (grid.take(np.array(width)) for width in range(self.max_span))

    def spans(
        self,
        outputs: Iterable[tuple[Batch, list[np.ndarray]]],
        sequence: TokenSequence,
        floor: float,
    ) -> TokenSpans:
        found = []
        for batch, (logits,) in outputs:
            scores = self._scores(logits).round(SCORE_DECIMALS)
            width, row, label = np.unravel_index(np.flatnonzero(scores > floor), scores.shape)
            start, owned = batch.token[row], (width < batch.tokens_left[row]) & batch.in_core[row]
            found.append(
                TokenSpans(start, start + width + 1, label, scores[width, row, label])[owned]
            )
        return TokenSpans.gather(found)

    def _scores(self, logits: np.ndarray) -> np.ndarray:
        if not self.is_exclusive:
            return 1 / (1 + np.exp(-logits.clip(min=-50)))
        return softmax(logits) * (np.arange(len(self.labels)) == logits.argmax(-1)[..., None])
