"""Turn a corpus's evidence for and against each candidate into columns for the ranker.

A span model's scores don't carry over to a new domain, but their order does. So the ranker is given
ranks instead of scores. Each rank is divided by the number of distinct words in the corpus, which
makes it comparable between corpora.

In the columns' names, a holder is a longer candidate that contains the one in question.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nerpipe.term_ranking.candidates import SCALE, Candidates
from nerpipe.term_ranking.relatives import Column, relatives
from nerpipe.text.frequency import zipf_scale
from nerpipe.text.phrases import among, phrase_key
from nerpipe.text.words import Indices, tokenize

Kind = Literal[
    "scores",
    "counts",
    "keyness",
    "c_value",
    "spread",
    "title",
    "subject",
    "form",
    "relatives",
    "grammar",
    "names",
]
TRAIT_KINDS = ("grammar", "names")
"""These kinds of evidence need a bundled model for the corpus's language."""

_ANCHORS, _NEIGHBOURS = 2000, 10
_PHRASES_AT_ONCE = 4096


@dataclass
class Evidence:
    candidates: Candidates
    language: str
    embed: Callable[[list[str]], np.ndarray]
    """A function that returns a unit vector for each phrase."""
    titles: Indices | None

    def columns(self, kinds: list[Kind]) -> dict[str, Column]:
        return {
            f"{kind}.{name}": np.asarray(values, np.float64)
            for kind in kinds
            for name, values in getattr(self, f"_{kind}")
        }

    def rank(self, values: Column) -> Column:
        """Rank the values from the top, divide by the corpus's distinct words, and take the log."""
        place = len(values) - np.sort(values).searchsorted(values)
        return np.log(place / len(self.candidates.words) + 0.01)

    @cached_property
    def _scores(self) -> list[tuple[str, Column]]:
        found, mean = self.candidates, self.rank(self._mean_score)
        return [
            ("mean", mean),
            ("mean_squared", mean**2),
            ("mean_in_tail", np.maximum(mean + 2, 0)),
            ("best", self.rank(found.best_score / SCALE)),
            ("standalone", self.rank(found.standalone_score / SCALE)),
        ]

    @cached_property
    def _counts(self) -> list[tuple[str, Column]]:
        found = self.candidates
        outer, inner = found.nesting >> 32, found.nesting & 0xFFFFFFFF
        likely = self._likely
        in_one_holder = np.zeros(len(found))
        np.maximum.at(in_one_holder, inner, np.minimum(found.freq[outer] / found.freq[inner], 1))
        return [
            ("freq", np.log(found.freq)),
            ("freq_squared", np.log(found.freq) ** 2),
            ("in_one_holder", in_one_holder),
            ("once", (found.freq == 1) * 1.0),
            ("standalone", found.standalone / SCALE / found.freq),
            ("holders", np.log1p(np.bincount(inner, likely[outer], len(found)))),
            ("held", np.log1p(np.bincount(outer, likely[inner], len(found)))),
        ]

    @cached_property
    def _keyness(self) -> list[tuple[str, Column]]:
        zipf, counts = zipf_scale(self.language), self.candidates.words
        per_billion = 1e9 / counts.total()
        general = {word: max(zipf(word) or 0, 1) for words in self._words for word in words}
        keyness = {
            word: min(np.log10((counts[word] + 1) * per_billion) - rate, 4)
            for word, rate in general.items()
        }
        by_word = [[keyness[word] for word in words] for words in self._words]
        return [
            ("most", np.array([max(some) for some in by_word])),
            ("least", np.array([min(some) for some in by_word])),
            ("first", np.array([some[0] for some in by_word])),
            ("last", np.array([some[-1] for some in by_word])),
            ("rarest", np.array([min(map(general.__getitem__, words)) for words in self._words])),
        ]

    @cached_property
    def _c_value(self) -> list[tuple[str, Column]]:
        found = self.candidates
        outer, inner = found.nesting >> 32, found.nesting & 0xFFFFFFFF
        n_holders = np.maximum(np.bincount(inner, minlength=len(found)), 1)
        free = found.freq - np.bincount(inner, found.freq[outer], len(found)) / n_holders
        return [("log", np.log1p(np.log2(self._lengths + 1) * np.maximum(free, 0)))]

    @cached_property
    def _spread(self) -> list[tuple[str, Column]]:
        found = self.candidates
        by_chance = found.n_documents * (1 - (1 - 1 / found.n_documents) ** found.freq)
        return [("over_chance", np.log(found.doc_freq / by_chance))]

    @cached_property
    def _title(self) -> list[tuple[str, Column]]:
        keys = np.fromiter(map(phrase_key, self.candidates.phrases), np.int64)
        is_title = among(keys[:0] if self.titles is None else self.titles, keys)
        return [
            ("word", is_title * (self._lengths == 1) * 1.0),
            ("phrase", is_title * (self._lengths > 1) * 1.0),
        ]

    @cached_property
    def _subject(self) -> list[tuple[str, Column]]:
        """Measure how close each candidate is in meaning to the corpus's subject.

        The likeliest and commonest candidates, here called anchors, stand for that subject.
        """
        found = self.candidates
        weight = np.log1p(found.freq) * np.exp(-np.maximum(self.rank(self._mean_score), -3))
        anchors = np.argsort(-weight, kind="stable")[:_ANCHORS]
        vectors = self.embed([found.phrases[index] for index in anchors])
        centre = weight[anchors] @ vectors
        closeness, nearness = [], []
        for start in range(0, len(found), _PHRASES_AT_ONCE):
            some = self.embed(found.phrases[start : start + _PHRASES_AT_ONCE])
            closeness.append(some @ centre)
            likeness = np.sort(some @ vectors[: max(len(vectors) // 4, 1)].T)
            nearness.append(likeness[:, -_NEIGHBOURS:].mean(1))
        return [
            ("centre", self.rank(np.concatenate(closeness))),
            ("neighbours", self.rank(np.concatenate(nearness))),
        ]

    @cached_property
    def _form(self) -> list[tuple[str, Column]]:
        found = self.candidates
        capitals = (found.capitalised + 0.1) / (found.mid_sentence + 0.5)
        return [
            ("one_word", (self._lengths == 1) * 1.0),
            ("length", np.log(self._lengths)),
            ("capitalised", capitals),
            ("acronym", np.array([phrase != phrase.lower() for phrase in found.phrases], float)),
            ("digits", np.array([any(map(str.isdigit, p)) for p in found.phrases], float)),
        ]

    @cached_property
    def _relatives(self) -> list[tuple[str, Column]]:
        return list(relatives(self.candidates, self._words, self._likely))

    @property
    def _grammar(self) -> list[tuple[str, Column]]:
        return self._shares("grammar")

    @property
    def _names(self) -> list[tuple[str, Column]]:
        return self._shares("names")

    def _shares(self, kind: Kind) -> list[tuple[str, Column]]:
        found = self.candidates
        return [(name, count / found.freq) for name, count in found.traits[kind].items()]

    @cached_property
    def _likely(self) -> Column:
        """A first guess at whether each candidate is a term, from its rank alone."""
        return 1 / (1 + np.exp(2 * self.rank(self._mean_score) + 3))

    @cached_property
    def _mean_score(self) -> Column:
        return self.candidates.score_sum / SCALE / self.candidates.freq

    @cached_property
    def _words(self) -> list[list[str]]:
        return [
            [form for form in tokenize(phrase.casefold()).forms if form[0].isalnum()] or [phrase]
            for phrase in self.candidates.phrases
        ]

    @cached_property
    def _lengths(self) -> Indices:
        return np.fromiter(map(len, self._words), np.int64)
