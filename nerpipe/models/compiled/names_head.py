"""`nerpipe.models.heads.names` as two graphs.

One finds the tokens that may start or end a name, and the other gives types to the spans between
them.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from nerpipe.models.batches import Batch
from nerpipe.models.compiled.graph import Graph, Normed, Value, Weights, layer_weights
from nerpipe.models.memory import States
from nerpipe.models.scores import EDGE_LOGIT, SCORE_DECIMALS, softmax
from nerpipe.models.voting import LEAST_SCORE, decide_names
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import TokenSpans, starting_within
from nerpipe.text.texts import grouped_by_size

_BATCHES_AT_ONCE = 8


class NamesHead:
    def __init__(self, settings: dict[str, Any], weights: Weights, labels: list[str]) -> None:
        self.weights, self.labels, self.max_span = weights, labels, settings["max_span"]
        graph = Graph()
        first, last, inside = (
            self._linear(graph.input(name, "float32"), name) for name in ("first", "last", "inside")
        )
        length = graph.constant(weights["head.length"]).take(graph.input("width", "int64"))
        hidden = (first + last + first * last + inside + length).relu()
        self._classify = graph.compile(self._linear(hidden, "classify"))

    def _linear(self, rows: Value, layer: str) -> Value:
        return rows.linear(*layer_weights(self.weights, f"head.{layer}"))

    def write(self, graph: Graph, vectors: Normed, n_rows: int) -> list[Value]:
        return [self._linear(vectors.floats, "token"), vectors.floats]

    def inputs(self, batch: Batch, states: States | None) -> dict[str, np.ndarray]:
        return {}

    def spans(
        self,
        outputs: Iterable[tuple[Batch, list[np.ndarray]]],
        sequence: TokenSequence,
        floor: float,
    ) -> TokenSpans:
        candidates = (self._candidates(batch, *arrays) for batch, arrays in outputs)
        groups = grouped_by_size(candidates, lambda _: 1, _BATCHES_AT_ONCE)
        doubtful = TokenSpans.gather([self._typed(group) for group in groups])
        names = decide_names(doubtful, sequence, self.labels)
        return names[names.score > floor]

    def _candidates(
        self, batch: Batch, tokens: np.ndarray, vectors: np.ndarray
    ) -> dict[str, np.ndarray]:
        """Return the classifier's inputs for every span from a possible start to a possible end."""
        starts = np.flatnonzero((tokens[:, 0] > EDGE_LOGIT) & batch.in_core)
        ends = np.flatnonzero(tokens[:, 1] > EDGE_LOGIT)
        reach = np.minimum(batch.tokens_left[starts], self.max_span)
        start, end = starting_within(ends, starts, starts + reach)
        first, last = starts[start], ends[end]
        # The running sum is in double precision, so that earlier rows don't change a span's sum.
        so_far = tokens[:, 2:].cumsum(0, dtype=np.float64)
        return {
            "start": batch.token[first],
            "width": last - first,
            "first": vectors[first],
            "last": vectors[last],
            "inside": (so_far[last] - so_far[first] + tokens[first, 2:]).astype(np.float32),
        }

    def _typed(self, group: list[dict[str, np.ndarray]]) -> TokenSpans:
        """Classify the candidates, and keep even the doubtful ones, since the vote needs them.

        For an inner name, the label is its usual index plus the number of labels.
        """
        inputs = {name: np.concatenate([some[name] for some in group]) for name in group[0]}
        start = inputs.pop("start")
        scores = softmax(self._classify.by_rows(**inputs))[:, 1:].round(SCORE_DECIMALS)
        span, label = np.nonzero(scores > LEAST_SCORE)
        end = start + inputs["width"] + 1
        return TokenSpans(start[span], end[span], label, scores[span, label])
