"""Evidence from a candidate's relatives, which are the candidates that share words with it.

For example, "blade root" is more likely to be a term if "blade tip" is one.
"""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from nerpipe.term_ranking.candidates import Candidates
from nerpipe.text.words import Indices

Column = NDArray[np.floating]


def relatives(
    candidates: Candidates, words: list[list[str]], likely: Column
) -> Iterator[tuple[str, Column]]:
    """Yield the named columns of evidence from each candidate's relatives.

    `likely` is a first guess, from 0 to 1, at whether each candidate is a term.
    """
    stems = [tuple(map(_singular, some)) for some in words]
    is_phrase = np.array([len(some) > 1 for some in stems])

    def others(family: Indices) -> tuple[Column, Indices]:
        """Sum the guesses for the other members of each candidate's family, and count them."""
        return np.bincount(family, likely)[family] - likely, np.bincount(family)[family] - 1

    for edge, place in (("first", 0), ("last", -1)):
        total, count = others(_families([some[place] for some in stems]))
        mean = (total + likely.mean()) / (count + 1)
        yield f"same_{edge}_word", mean
        yield f"same_{edge}_word_in_phrase", mean * is_phrase
        yield f"same_{edge}_word_total", np.log1p(total)

    forms = _families(stems)
    total, count = others(forms)
    yield "other_forms", np.where(count > 0, total / np.maximum(count, 1), likely)
    yield "has_other_forms", (count > 0) * 1.0
    yield "freq_of_all_forms", np.log(np.bincount(forms, candidates.freq)[forms])

    best: dict[tuple[str, ...], float] = {}
    for some, guess in zip(stems, likely.tolist(), strict=True):
        best[some] = max(best.get(some, 0), guess)
    by_word = [[best.get((stem,), 0) for stem in some] for some in stems]
    parts = {
        "best_word": [max(guesses) for guesses in by_word],
        "worst_word": [min(guesses) for guesses in by_word],
        "first_word": [guesses[0] for guesses in by_word],
        "last_word": [guesses[-1] for guesses in by_word],
        "without_first_word": [best.get(some[1:], 0) for some in stems],
        "without_last_word": [best.get(some[:-1], 0) for some in stems],
    }
    for name, guesses in parts.items():
        yield name, np.array(guesses, np.float64) * is_phrase

    best_holder = np.zeros(len(candidates))
    np.maximum.at(best_holder, candidates.nesting & 0xFFFFFFFF, likely[candidates.nesting >> 32])
    yield "best_holder", best_holder


def _singular(word: str) -> str:
    """Strip a plural ending.

    This is rough, but it suits most plurals in western European languages.
    """
    return word[:-1] if len(word) > 3 and word[-1] in "sx" else word


def _families(keys: Sequence[Hashable]) -> Indices:
    """Number the keys, giving equal keys the same number. Those that share one are a family."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)
