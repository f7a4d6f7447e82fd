"""`nerpipe.models.encoders.cnn` as a graph, with its convolutions in eight bits."""

from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from nerpipe.models.batches import Batch
from nerpipe.models.compiled.graph import ZERO, Graph, Normed, Program, Weights, layer_weights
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
        self._first_layer = self._compile_first_layer()

    def _compile_first_layer(self) -> Program:
        """Compile a program that works out a word's share of the first convolution.

        The first convolution reads vectors that have no context yet. So its products are worked out
        once for each distinct word, and `write` only adds them up. The program gives four parts for
        a word: its products as the left neighbour, the centre and the right neighbour, and its
        vector.
        """
        weights, graph = self.weights, Graph()
        spacing = weights["encoder.features.weight"][:2]
        spacing = spacing @ weights["encoder.project.1.weight"][:, : spacing.shape[1]].T
        sums = graph.input("form_vectors", "float32")
        sums += graph.constant(spacing).take(graph.input("spaced", "int64"))
        vectors = sums.norm(weights, "encoder.project.2")
        weight, bias = layer_weights(weights, "encoder.convolutions.0")
        rows = vectors.as_bytes()
        before, own, after = (
            rows.eight_bit_linear(part, own_bias, vectors.step)
            for part, own_bias in zip(np.hsplit(weight, 3), [0 * bias, bias, 0 * bias], strict=True)
        )
        return graph.compile(before.join(own + vectors.floats, after, vectors.floats, axis=1))

    def form_vectors(self, forms: list[str]) -> np.ndarray:
        """Return the vector that each form has regardless of its context.

        Most forms recur, so their vectors are cached for later texts.
        """
        kept = self._kept  # Another thread may replace `self._kept` while this runs.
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

    def inputs(
        self, sequence: TokenSequence, form_vectors: np.ndarray, batches: list[Batch]
    ) -> Iterator[dict[str, np.ndarray]]:
        """Yield the graph's inputs for each batch. The batches share one table of word parts."""
        tokens = np.stack([batch.token for batch in batches])
        spaced_forms = 2 * sequence.form[tokens].astype(np.int64) + sequence.spaced[tokens]
        words, word_of_row = np.unique(spaced_forms, return_inverse=True)
        words = np.append(words, 0)
        parts = self._first_layer.by_rows(form_vectors=form_vectors[words // 2], spaced=words % 2)
        parts[-1] = 0  # The last word stands for a neighbour outside the window.
        for batch, word in zip(batches, word_of_row, strict=True):
            neighbours = {far: batch.neighbours(far) for far in set(self.dilations)}
            around = np.append(word, len(words) - 1)[neighbours[self.dilations[0]]].reshape(-1, 3)
            yield {
                "parts": parts.reshape(-1, self.width),
                "part_rows": 4 * np.vstack([around.T, word]) + np.arange(4)[:, None],
                **{f"neighbours{far}": neighbours[far] for far in self.dilations[1:]},
            }

    def write(self, graph: Graph, n_rows: int) -> Normed:
        """Add the encoder to the graph, and return the value that holds the rows' vectors."""
        weights, parts = self.weights, graph.input("parts", "float32")
        part_rows = graph.input("part_rows", "int64")
        before, own, after, alone = (parts.take(part_rows.take(np.array(n))) for n in range(4))
        # `alone` is the word's vector, and `own` already includes it. If `change` is the
        # convolution's output, then max(change + alone, alone) equals relu(change) + alone.
        vectors = graph.apply("Max", before + own + after, alone).norm(weights, "encoder.norms.0")
        later = self.dilations[1:]
        neighbours = {far: graph.input(f"neighbours{far}", "int64") for far in set(later)}
        for number, dilation in enumerate(later, 1):
            rows = vectors.as_bytes().join(np.full((1, self.width), ZERO, np.uint8))
            weight, bias = layer_weights(weights, f"encoder.convolutions.{number}")
            side_by_side = rows.take(neighbours[dilation]).reshape(n_rows, -1)
            change = side_by_side.eight_bit_linear(weight, bias, vectors.step).relu()
            vectors = (change + vectors.floats).norm(weights, f"encoder.norms.{number}")
        return vectors
