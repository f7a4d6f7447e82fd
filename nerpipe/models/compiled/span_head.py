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

# The memory's evidence comes in quarters, so this step holds it exactly. It also makes the weights
# on the evidence about as large as the other weights, with which they share an eight-bit scale.
_EVIDENCE_STEP = 1 / 16


class SpanHead:
    def __init__(self, settings: dict[str, Any], weights: Weights, labels: list[str]) -> None:
        self.weights, self.labels = weights, labels
        self.max_span, self.width = settings["max_span"], settings["width"]
        self.is_exclusive = settings.get("exclusive", False)
        # A state's two bytes of evidence are looked up as one number, which is quicker.
        evidence = (ZERO + memory.evidence(len(labels)) / _EVIDENCE_STEP).astype(np.uint8)
        self._evidence = evidence.view(np.uint16).ravel()

    def write(self, graph: Graph, vectors: Normed, n_rows: int) -> list[Value]:
        """Add the head to the graph, and return its logits as [length - 1, row, label]."""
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
        states = np.multiply(states[batch.token].T, fits, dtype=np.int64, order="C")
        return {"fits": fits, "states": states, "known_edges": self._known_edges(states)}

    def _known_edges(self, states: np.ndarray) -> np.ndarray:
        """For each row, return the memory's evidence on the phrases that start or end at it."""
        evidence, n_rows = self._evidence.take(states), states.shape[1]
        known = np.full((n_rows, 2, self.max_span), self._evidence[memory.UNSEEN])
        known[:, 0] = evidence.T
        for width, starting in enumerate(evidence):
            known[width:, 1, width] = starting[: n_rows - width]
        return known.reshape(n_rows, -1).view(np.uint8)

    def _span_vectors(self, vectors: Normed, states: Value | None, n_rows: int) -> Iterator[Value]:
        weights, graph = self.weights, vectors.floats.graph
        rows, weight = vectors.as_bytes(), weights["head.parts.weight"]
        step = np.full(weight.shape[1], vectors.step, np.float32)
        if states:
            rows = rows.join(graph.input("known_edges", "uint8"), axis=1)
            weight = np.hstack([weight, weights["head.known_parts.weight"]])
            step = np.append(step, np.full(4 * self.max_span, _EVIDENCE_STEP, np.float32))
        # The head needs first + last + first * last. It is quicker to add 1 to the two biases and
        # compute (first + 1) * (last + 1). That is too large by 1, so 1 is subtracted from the
        # vector of each length below.
        biases = weights["head.parts.bias"].reshape(3, -1) + np.array([[1], [1], [0]], np.float32)
        first, last, word = (
            rows.eight_bit_linear(part, bias, step)
            for part, bias in zip(np.split(weight, 3), biases, strict=True)
        )
        beyond = np.zeros((self.max_span, self.width), np.float32)
        later_last, later_word = last.join(beyond), word.join(beyond)
        inside = mean = word
        for width, length in enumerate(weights["head.length"] - 1):
            if width:
                last = later_last.part(width, width + n_rows)
                inside += later_word.part(width, width + n_rows)
                mean = inside * np.array(1 / (width + 1), np.float32)
            hidden = first * last + mean
            if states:
                by_state = graph.constant(weights["head.state.weight"] + length)
                yield (hidden + by_state.take(states.take(np.array(width)))).relu()
            else:
                yield (hidden + length).relu()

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
