"""Many texts as one run of tokens, held in arrays: the form that labellers and networks read."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray

from nerpipe.text.forms import caseless_form, stable_hash
from nerpipe.text.sentences import sentence_starts
from nerpipe.text.spans import ranges
from nerpipe.text.words import Indices, Tokens, tokenize


@dataclass(frozen=True, slots=True)
class SplitText:
    tokens: Tokens
    sentence_firsts: Indices
    """The index of each sentence's first token."""


def split_text(text: str, language: str) -> SplitText:
    tokens = tokenize(text)
    firsts = np.unique(tokens.starts.searchsorted(list(sentence_starts(text, language))))
    return SplitText(tokens, firsts[firsts < len(tokens.forms)])


@dataclass(frozen=True, kw_only=True)
class TokenSequence:
    vocabulary: list[str]
    form: NDArray[np.int32]
    """For each token, its index in `vocabulary`."""
    start_char: NDArray[np.int32]
    """Offsets count from the start of the token's own text."""
    end_char: NDArray[np.int32]
    spaced: NDArray[np.bool_]
    sentence_edges: Indices
    """Sentence i is tokens `sentence_edges[i]` up to `sentence_edges[i + 1]`."""
    text_edges: Indices

    def __len__(self) -> int:
        return len(self.form)

    def forms(self, start: int, end: int) -> list[str]:
        return [self.vocabulary[index] for index in self.form[start:end].tolist()]

    def text_of(self, tokens: Indices) -> Indices:
        return self.text_edges.searchsorted(tokens, "right") - 1

    def sentence_of(self, tokens: Indices) -> Indices:
        return self.sentence_edges.searchsorted(tokens, "right") - 1

    def n_words(self, starts: Indices, ends: Indices) -> Indices:
        """Count the space-separated words in each span of tokens. "IL-2 gene" has two."""
        return 1 + self._spaces_so_far[ends - 1] - self._spaces_so_far[starts]

    @cached_property
    def tokens_left(self) -> NDArray[np.int32]:
        """For each token, the number of tokens left in its sentence, counting the token itself."""
        sentence_end = np.repeat(self.sentence_edges[1:], np.diff(self.sentence_edges))
        return (sentence_end - np.arange(len(self))).astype(np.int32)

    @cached_property
    def word_hashes(self) -> NDArray[np.uint64]:
        """For each token, a hash of its form without case."""
        return np.fromiter(map(_word_hash, self.vocabulary), np.uint64)[self.form]

    @cached_property
    def _spaces_so_far(self) -> Indices:
        return self.spaced.cumsum()


@lru_cache(maxsize=100_000)
def _word_hash(form: str) -> int:
    return stable_hash(caseless_form(form))


def join_texts(texts: Iterable[SplitText]) -> TokenSequence:
    index: defaultdict[str, int] = defaultdict(count().__next__)
    none = np.empty(0, np.int32)
    forms, starts, ends, spaced = [none], [none], [none], [none.astype(np.bool_)]
    sentence_firsts, text_edges = [], [0]
    for text in texts:
        tokens = text.tokens
        forms.append(np.fromiter(map(index.__getitem__, tokens.forms), np.int32, len(tokens.forms)))
        starts.append(tokens.starts.astype(np.int32))
        ends.append(tokens.ends.astype(np.int32))
        spaced.append(tokens.spaced)
        sentence_firsts.append(text.sentence_firsts + text_edges[-1])
        text_edges.append(text_edges[-1] + len(tokens.forms))
    sentence_edges = np.concatenate([*sentence_firsts, text_edges[-1:]]).astype(np.int64)
    all_spaced = np.concatenate(spaced)
    # A sentence's first token always counts as following a space, so that the sentence is read the
    # same way wherever it stands.
    all_spaced[sentence_edges[:-1]] = True
    return TokenSequence(
        vocabulary=list(index),
        form=np.concatenate(forms),
        start_char=np.concatenate(starts),
        end_char=np.concatenate(ends),
        spaced=all_spaced,
        sentence_edges=sentence_edges,
        text_edges=np.array(text_edges),
    )


def split_texts(texts: Iterable[str], language: str) -> TokenSequence:
    """Split texts into one sequence of tokens.

    The result is the same as calling `split_text` on each text and then `join_texts`. Here each
    distinct run of characters between spaces is tokenised only once.
    """
    texts = list(texts)
    runs, run = numbered(" ".join(texts).split(" "))
    tokens = tokenize(" " + " ".join(runs))
    vocabulary, form = numbered(tokens.forms)

    run_sizes = np.fromiter(map(len, runs), np.int64, len(runs)) + 1
    run_starts = 1 + run_sizes.cumsum() - run_sizes
    run_edges = np.append(tokens.starts.searchsorted(run_starts), len(form))
    counts, sizes = np.diff(run_edges)[run], run_sizes[run]
    token = ranges(run_edges[run], counts)
    starts = tokens.starts[token] + np.repeat(sizes.cumsum() - sizes - run_starts[run], counts)

    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    text_edges = starts.searchsorted(text_starts)
    openings = [
        offset + start
        for text, offset in zip(texts, text_starts.tolist(), strict=False)
        for start in sentence_starts(text, language)
    ]
    sentence_edges = np.unique(np.append(starts.searchsorted(openings), len(token)))
    spaced = tokens.spaced[token]
    spaced[sentence_edges[:-1]] = True
    starts -= np.repeat(text_starts[:-1], np.diff(text_edges))
    return TokenSequence(
        vocabulary=vocabulary,
        form=form[token],
        start_char=starts.astype(np.int32),
        end_char=(starts + (tokens.ends - tokens.starts)[token]).astype(np.int32),
        spaced=spaced,
        sentence_edges=sentence_edges,
        text_edges=text_edges,
    )


def numbered(strings: list[str]) -> tuple[list[str], NDArray[np.int32]]:
    """Return the distinct strings in order of first use, and each string's index among them."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(index.__getitem__, strings), np.int32, len(strings))
    return list(index), numbers


def hyphens(sequence: TokenSequence) -> NDArray[np.bool_]:
    """For each token, whether it is a hyphen."""
    by_form = np.array([form in ("-", "‐", "‑") for form in sequence.vocabulary], np.bool_)
    return by_form[sequence.form]
