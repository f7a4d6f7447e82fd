"""Score a network on validation data, at the thresholds that suit that data best."""

from dataclasses import dataclass
from statistics import fmean

import numpy as np
import torch
from numpy.typing import NDArray

from nerpipe.examples.dataset import Dataset
from nerpipe.models.batches import pack_batches
from nerpipe.models.network import Network
from nerpipe.scoring.counts import Counts
from nerpipe.text.spans import TokenSpans, flattened, nested_pairs
from nerpipe.training.recipe import TrainingSettings
from nerpipe.training.targets import batch_losses

_CANDIDATES = np.arange(5, 96, dtype=np.float32) / 100
# A length gets a threshold of its own only if at least this many gold spans are longer. The
# remaining lengths share the last threshold.
_ENOUGH_GOLD = 150


@dataclass(frozen=True)
class Validation:
    thresholds: list[float]
    micro: float
    macro: float
    """The mean F1 over span lengths."""


class Validator:
    def __init__(
        self, network: Network, data: Dataset, labels: list[str], settings: TrainingSettings
    ) -> None:
        self.network, self.data, self.settings = network, data, settings
        self.inputs = network.read(data.sequence)
        # The extra label stands for all the labels that the training data lacks.
        self.n_labels = len(labels) + 1
        index = np.array([[*labels, name].index(name) for name in data.labels], np.int64)
        gold = data.spans
        self.gold = TokenSpans(gold.start, gold.end, index[gold.label], gold.score)
        # A names model finds inner names even where the data marks only the outermost.
        is_flat = not len(nested_pairs(gold.start, gold.end)[0])
        self.ignores_inner = network.head.finds_names and is_flat
        self.gold_keys = self._keys(self.gold)
        self.gold_words = np.concatenate(
            [data.sequence.n_words(gold.start, gold.end), data.unaligned_words]
        )

    def validate(self) -> Validation:
        tuned = self.settings.thresholds != "none"
        found = self.network.find_spans(self.inputs, float(_CANDIDATES[0]) if tuned else 0)
        if self.ignores_inner:
            found = found[flattened(found.start, found.end)]
        right = np.isin(self._keys(found), self.gold_keys)
        words = self.data.sequence.n_words(found.start, found.end)
        thresholds = [0.0]
        if tuned:
            n_groups = self._n_length_groups() if self.settings.thresholds == "by_length" else 1
            group, gold_group = np.minimum(words, n_groups), np.minimum(self.gold_words, n_groups)
            thresholds = [
                self._best_threshold(
                    found.score[group == n], right[group == n], (gold_group == n).sum()
                )
                for n in range(1, n_groups + 1)
            ]
        kept = found.score > np.array(thresholds, "f4")[np.minimum(words, len(thresholds)) - 1]
        right, words = right[kept], words[kept]
        by_length = [
            Counts(gold, (words == n).sum(), right[words == n].sum()).f1 or 0
            for n, gold in zip(*np.unique(self.gold_words, return_counts=True), strict=True)
        ]
        micro = Counts(len(self.gold_words), len(right), right.sum()).f1 or 0
        return Validation(thresholds, float(micro), fmean(by_length))

    @torch.inference_mode()
    def loss(self) -> float:
        """Return the loss on the validation data, as a mean over tokens."""
        network, total = self.network.eval(), 0.0
        for batch in pack_batches(self.inputs.windows, self.settings.batch_tokens):
            logits = network(self.inputs, batch)
            losses = batch_losses(network, logits, batch, self.gold, self.n_labels - 1)
            total += sum(loss.item() for loss in losses) * batch.in_core.sum()
        return float(total / len(self.data.sequence))

    def _n_length_groups(self) -> int:
        n_groups = 1
        while (self.gold_words > n_groups).sum() >= _ENOUGH_GOLD:
            n_groups += 1
        return n_groups

    def _keys(self, spans: TokenSpans) -> NDArray[np.int64]:
        return (spans.start * len(self.data.sequence) + spans.end) * self.n_labels + spans.label

    def _best_threshold(
        self, scores: NDArray[np.float32], right: NDArray[np.bool_], n_gold: int
    ) -> float:
        def n_above(values: NDArray[np.float32]) -> NDArray[np.int64]:
            return len(values) - np.sort(values).searchsorted(_CANDIDATES, "right")

        f_beta = n_above(scores[right]) / (
            n_above(scores) + self.settings.recall_weight**2 * n_gold
        )
        best = _CANDIDATES[f_beta == f_beta.max()]
        return round(float(best[len(best) // 2]), 2)
