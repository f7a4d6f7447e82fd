"""`nerpipe.models.encoders.cnn` as a graph, with its convolutions in eight bits."""

from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from nerpipe.models.batches import Batch
from nerpipe.models.compiled.graph import ZERO, Graph, Normed, Value, Weights, layer_weights
from nerpipe.models.lexicon import LEXICON_SCALE, Lexicon
from nerpipe.models.word_features import feature_buckets
from nerpipe.text.sequence import TokenSequence

_MOST_FORMS_KEPT = 100_000


class Encoder:
    def __init__(self, settings: dict[str, Any], weights: Weights, saved: Path) -> None:
        self.weights, self.width = weights, settings["width"]
        self.affixes, depth = settings.get("affixes", False), settings["depth"]
        self.dilations = [*settings.get("dilations", []), *[1] * depth][:depth]
        has_lexicon = settings.get("words") or settings.get("pieces")
        self.lexicon = Lexicon.load(saved) if has_lexicon else None
        self._kept: dict[str, bytes] = {}
        graph = Graph()
        layer = layer_weights(weights, "encoder.project.1")
        self._project = graph.compile(graph.input("features", "float32").linear(*layer))

    def form_vectors(self, forms: list[str]) -> np.ndarray:
        """What a form gives in any context. Most forms recur, so theirs are kept for later texts."""
        kept = self._kept  # Another thread may replace it meanwhile.
        if new := [form for form in forms if form not in kept]:
            kept.update(zip(new, map(bytes, self._new_vectors(new)), strict=True))
        vectors = np.frombuffer(b"".join([kept[form] for form in forms]), np.float32)
        if len(kept) > _MOST_FORMS_KEPT:
            self._kept = {}
        return vectors.reshape(-1, self.width)

    def _new_vectors(self, forms: list[str]) -> np.ndarray:
        table = self.weights["encoder.features.weight"]
        buckets = feature_buckets(forms, n_buckets=len(table), affixes=self.affixes)
        features = reduce(np.add, (table[column] for column in buckets.T))
        if self.lexicon:
            features = np.hstack([features, self.lexicon.look_up(forms) * LEXICON_SCALE])
        return self._project.by_rows(features=features)

    def inputs(self, sequence: TokenSequence, batch: Batch) -> dict[str, np.ndarray]:
        """Those of the graph, less `form_vectors`."""
        rows = np.arange(len(batch.token))
        before = rows - batch.first_row[batch.first_row.searchsorted(rows, "right") - 1]
        return {
            "form": sequence.form[batch.token].astype(np.int64),
            "spaced": sequence.spaced[batch.token].astype(np.int64),
            "room": np.stack([before * batch.filled, rows, batch.tokens_left - 1], axis=1),
        }

    def write(self, graph: Graph, n_rows: int) -> Normed:
        """The rows' vectors. `room` has how many tokens a row's window has before it and after it."""
        weights, room = self.weights, graph.input("room", "int64")
        spacing = weights["encoder.features.weight"][:2]
        spacing = spacing @ weights["encoder.project.1.weight"][:, : spacing.shape[1]].T
        sums = graph.input("form_vectors", "float32").take(graph.input("form", "int64"))
        sums += graph.constant(spacing).take(graph.input("spaced", "int64"))
        vectors = sums.norm(weights, "encoder.project.2")
        neighbours = {far: _neighbours(room, far, n_rows) for far in set(self.dilations)}
        for number, dilation in enumerate(self.dilations):
            rows = vectors.as_bytes().join(np.full((1, self.width), ZERO, np.uint8))
            weight, bias = layer_weights(weights, f"encoder.convolutions.{number}")
            side_by_side = rows.take(neighbours[dilation]).reshape(n_rows, -1)
            change = side_by_side.eight_bit_linear(weight, bias, np.tile(vectors.step, 3)).relu()
            vectors = (change + vectors.floats).norm(weights, f"encoder.norms.{number}")
        return vectors


def _neighbours(room: Value, distance: int, n_rows: int) -> Value:
    """As `Batch.neighbours`."""
    graph = room.graph
    reaches = graph.apply("GreaterOrEqual", room, np.array([distance, 0, distance]))
    rows = np.arange(n_rows)[:, None] + np.array([-distance, 0, distance])
    return graph.apply("Where", reaches, rows, np.array(n_rows))
