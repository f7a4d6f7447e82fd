"""Hashes of the phrases that were labelled in a model's training data, and of their words.

Evaluation uses them to tell the phrases that the model has seen from those that it hasn't.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.dataset import Dataset
from nerpipe.text.phrases import among, phrase_key, span_keys
from nerpipe.text.spans import covered


@dataclass(frozen=True)
class TrainingVocabulary:
    """Both arrays hold sorted 32-bit hashes.

    With a million phrases, one look-up in 4,000 is a false match.
    """

    phrases: NDArray[np.uint32]
    words: NDArray[np.uint32]

    @classmethod
    def of(cls, data: Dataset) -> Self:
        sequence, spans = data.sequence, data.spans
        forms = np.unique(sequence.form[covered(spans, len(sequence))])
        return cls(
            np.unique(span_keys(sequence, spans.start, spans.end).astype(np.uint32)),
            np.unique(_keys(sequence.vocabulary[form] for form in forms)),
        )

    def has_phrases(self, phrases: Iterable[str]) -> NDArray[np.bool_]:
        return among(self.phrases, _keys(phrases))

    def has_words(self, words: Iterable[str]) -> NDArray[np.bool_]:
        return among(self.words, _keys(words))


def _keys(texts: Iterable[str]) -> NDArray[np.uint32]:
    return np.fromiter(map(phrase_key, texts), np.int64).astype(np.uint32)
