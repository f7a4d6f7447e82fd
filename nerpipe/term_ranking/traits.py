"""Traits are yes-or-no facts about each occurrence of a candidate.

They come from other models, which give its parts of speech and the names that it overlaps.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from nerpipe.text.sequence import TokenSequence, hyphens
from nerpipe.text.spans import TokenSpans, covered
from nerpipe.text.words import Indices

Flags = NDArray[np.bool_]
Traits = dict[str, Flags]
"""For each trait, whether each span has it."""
TraitReader = Callable[[TokenSequence, TokenSpans], Traits]


def grammar_traits(sequence: TokenSequence, spans: TokenSpans, tags: NDArray[np.str_]) -> Traits:
    """Work out the spans' grammatical traits. `tags` has each token's universal part of speech."""

    def tagged(*names: str) -> Flags:
        return np.isin(tags, names)

    def holds(flags: Flags) -> Flags:
        return _count_inside(flags, spans) > 0

    first, last = spans.start, spans.end - 1
    before, after = np.maximum(first - 1, 0), np.minimum(spans.end, len(tags) - 1)
    is_word = first == last
    hyphen = hyphens(sequence)
    mark = tagged("PUNCT", "SYM") & ~hyphen
    no_edge = tagged("DET", "PRON", "AUX", "CCONJ", "SCONJ", "PART", "ADP") | mark | hyphen
    noun, adjective = tagged("NOUN", "PROPN", "X"), tagged("ADJ")
    traits = {
        "bad_edge": no_edge[first] | no_edge[last],
        "cut_at_hyphen": hyphen[after] & ~sequence.spaced[after]
        | hyphen[before] & ~sequence.spaced[first],
        "all_proper": ~holds(~tagged("PROPN")),
        "has_proper": holds(tagged("PROPN")),
        "has_preposition": holds(tagged("ADP")),
        "has_conjunction": holds(tagged("CCONJ")),
        "has_determiner": holds(tagged("DET", "PRON", "AUX")),
        "has_adverb": holds(tagged("ADV")),
        "has_number": holds(tagged("NUM")),
        "has_mark": holds(mark),
        "has_hyphen": holds(hyphen),
        "before_noun": noun[after] & ~adjective[last],
        "before_adjective": adjective[after],
        "after_noun": noun[before],
        "after_adjective": adjective[before],
        "after_determiner": tagged("DET")[before],
    }
    for name, flags in {"noun": noun, "adjective": adjective, "verb": tagged("VERB")}.items():
        traits[f"one_{name}"] = is_word & flags[first]
        traits[f"first_{name}"] = ~is_word & flags[first]
        traits[f"last_{name}"] = ~is_word & flags[last]
    return traits


def name_traits(sequence: TokenSequence, spans: TokenSpans, names: TokenSpans) -> Traits:
    in_names, length = _count_inside(covered(names, len(sequence)), spans), spans.end - spans.start
    is_name = np.isin(spans.start << 32 | spans.end, names.start << 32 | names.end)
    return {
        "is_one": is_name,
        "inside_one": (in_names == length) & ~is_name,
        "overlaps_one": (in_names > 0) & (in_names < length),
    }


def _count_inside(flags: Flags, spans: TokenSpans) -> Indices:
    running = np.concatenate([[0], flags.cumsum()])
    return running[spans.end] - running[spans.start]
