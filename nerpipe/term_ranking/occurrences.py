"""Find every occurrence of known phrases."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from nerpipe.examples.example import TERM
from nerpipe.text.forms import normal_form
from nerpipe.text.phrases import among, span_keys
from nerpipe.text.sequence import TokenSequence
from nerpipe.text.spans import CharSpans, TokenSpans
from nerpipe.text.texts import Texts
from nerpipe.text.words import Indices


@dataclass(frozen=True)
class Accepted:
    """A corpus's accepted terms, as sorted keys, with the ranker's score for each."""

    keys: Indices
    scores: NDArray[np.float32]
    max_span: int

    @property
    def labels(self) -> list[str]:
        return [TERM]

    def find(self, texts: Texts) -> CharSpans:
        return texts.char_spans(self.find_spans(texts.sequence))

    def find_spans(self, sequence: TokenSequence) -> TokenSpans:
        found = find_occurrences(sequence, self.keys, self.max_span)
        labels = np.zeros_like(found.label)
        return TokenSpans(found.start, found.end, labels, self.scores[found.label])


def term_keys(sequence: TokenSequence, spans: TokenSpans) -> Indices:
    """Return each span's key.

    Case is ignored except in acronyms, so accepting "AIDS" doesn't mark "aids".
    """
    return span_keys(sequence, spans.start, spans.end, normal_form)


def find_occurrences(
    sequence: TokenSequence, keys: Indices, max_span: int, fold: Callable[[str], str] = normal_form
) -> TokenSpans:
    """Find every span whose key is among `keys`, which must be sorted.

    Each span's label is the index of its key.
    """
    start, width = np.nonzero(np.arange(max_span) < sequence.tokens_left[:, None])
    every = TokenSpans(start, start + width + 1, np.zeros_like(start), np.ones(len(start), "f4"))
    hashes = span_keys(sequence, every.start, every.end, fold)
    known = among(keys, hashes)
    return replace(every[known], label=keys.searchsorted(hashes[known]))
