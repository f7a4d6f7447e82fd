"""A trained model, as users call it."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from nerpipe.mention import Mention
from nerpipe.models.network import Network
from nerpipe.models.vocabulary import TrainingVocabulary
from nerpipe.text.sequence import TokenSequence, split_texts
from nerpipe.text.spans import TokenSpans

_TEXTS_AT_ONCE = 256


@dataclass(kw_only=True)
class Model:
    network: Network
    language: str
    labels: list[str]
    thresholds: list[float]
    """A span is kept above the threshold for its length in words; the last serves longer ones."""
    vocabulary: TrainingVocabulary
    keeps_tokens: bool
    """Whether it reads an example's own tokens, where the example has them."""

    def extract(self, texts: Iterable[str]) -> list[list[Mention]]:
        """One list of mentions for each text, ordered by start, then end."""
        if isinstance(texts, str):
            raise TypeError("extract() takes a list of texts: pass [text] for a single one.")
        remaining, mentions = iter(texts), []
        while some := list(islice(remaining, _TEXTS_AT_ONCE)):
            mentions += self.mentions(some, split_texts(some, self.language))
        return mentions

    def mentions(self, texts: list[str], sequence: TokenSequence) -> list[list[Mention]]:
        spans = self.find_spans(sequence)
        by_text: list[list[Mention]] = [[] for _ in texts]
        for index, start, end, label, score in zip(
            sequence.text_of(spans.start).tolist(),
            sequence.start_char[spans.start].tolist(),
            sequence.end_char[spans.end - 1].tolist(),
            spans.label.tolist(),
            spans.score.astype(float).round(6).tolist(),
            strict=True,
        ):
            surface = texts[index][start:end]
            by_text[index].append(Mention(start, end, surface, self.labels[label], score))
        return by_text

    def find_spans(self, sequence: TokenSequence) -> TokenSpans:
        spans = self.network.find_spans(self.network.read(sequence), min(self.thresholds))
        n_words = np.minimum(sequence.n_words(spans.start, spans.end), len(self.thresholds))
        return spans[spans.score > np.array(self.thresholds, np.float32)[n_words - 1]]
