"""Find terms by their parts of speech.

Every run of words that has one of its language's shapes is found. `nerpipe.text.grammars` explains
the shapes and lists them.
"""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray

from nerpipe.labelling.taggers import Tagger, tagger_of
from nerpipe.models.folder import ModelFolder
from nerpipe.text.forms import caseless_form
from nerpipe.text.grammars import HOLDER_WEIGHT, NAME_WEIGHT, Grammar, grammar_of
from nerpipe.text.sequence import TokenSequence, hyphens
from nerpipe.text.spans import CharSpans, TokenSpans
from nerpipe.text.texts import Texts
from nerpipe.text.words import Indices

_LETTERS = ".NPApd"  # The dot stands for any other word.
_OTHER, _NOUN, _PROPER, _ADJECTIVE, _LINK, _ARTICLE = range(len(_LETTERS))
_BY_TAG = {"NOUN": _NOUN, "PROPN": _PROPER, "X": _PROPER, "ADJ": _ADJECTIVE}
_LONGEST_NAME = 5


class PatternFinder:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        self.labels: list[str] = folder.description["labels"]
        self._tag: Tagger = tagger_of(folder)
        self._grammar = grammar_of(folder.description["language"])
        self._weights = _weights_by_length(self._grammar)

    def find(self, texts: Texts) -> CharSpans:
        sequence = texts.sequence
        first, stop = _word_edges(sequence)
        letters = self._letters(sequence, first, stop)
        room = sequence.tokens_left[first]
        parts, shape = [], np.zeros(len(first), np.int64)
        for length, weights in enumerate(self._weights[: len(first)], 1):
            shape = shape[: len(first) - length + 1] * len(_LETTERS) + letters[length - 1 :]
            start, end, weight = first[: len(shape)], stop[length - 1 :], weights[shape]
            kept = (weight > 0) & (end - start <= room[: len(shape)])
            parts.append(TokenSpans(start, end, np.zeros_like(start), weight)[kept])
        return texts.char_spans(TokenSpans.gather(parts))

    def _letters(self, sequence: TokenSequence, first: Indices, stop: Indices) -> Indices:
        """Return each word's letter, as an index into `_LETTERS`."""
        grammar, tags = self._grammar, self._tag(sequence)
        forms = list(map(caseless_form, sequence.vocabulary))

        def where(test: Callable[[str], bool]) -> NDArray[np.bool_]:
            return np.fromiter(map(test, forms), np.bool_, len(forms))[sequence.form]

        letters = np.zeros(len(sequence), np.int64)
        for tag, letter in _BY_TAG.items():
            letters[tags == tag] = letter
        letters[~where(_may_be_a_term)] = _OTHER
        letters[where(grammar.articles.__contains__)] = _ARTICLE
        letters[tags == "ADP" if grammar.links is None else where(grammar.links.__contains__)] = (
            _LINK
        )
        head, other = (first, stop - 1) if grammar.is_head_first else (stop - 1, first)
        is_content = np.isin(letters, (_NOUN, _PROPER, _ADJECTIVE))
        # A hyphenated word normally takes the letter of its head, which is its last part in
        # English. If the head is not a noun or an adjective, as in "IL-2", the other end decides.
        # If the head is a verb, as in "wind-powered", the word counts as an adjective, because it
        # stands before a noun as one does.
        is_verb = tags[head] == "VERB"
        hyphenated = np.where(
            is_content[other], np.where(is_verb, _ADJECTIVE, letters[other]), _OTHER
        )
        return np.where((stop - first == 1) | is_content[head], letters[head], hyphenated)


def _may_be_a_term(form: str) -> bool:
    """Rule out stray marks, single letters and web addresses, which a tagger takes for nouns."""
    return len(form) > 1 and any(map(str.isalpha, form)) and "/" not in form and form[-1] != "'"


def _word_edges(sequence: TokenSequence) -> tuple[Indices, Indices]:
    """Return the first token of each word, and the token after its last.

    Tokens that are joined by hyphens make one word.
    """
    vocabulary = sequence.vocabulary
    is_hyphen = hyphens(sequence)
    is_word = np.array([form[0].isalnum() for form in vocabulary], np.bool_)[sequence.form]
    touches = ~sequence.spaced
    joins = np.flatnonzero(is_word[:-2] & (is_hyphen & touches)[1:-1] & (is_word & touches)[2:]) + 1
    goes_on = np.zeros(len(sequence), np.bool_)
    goes_on[joins] = goes_on[joins + 1] = True
    first = np.flatnonzero(~goes_on)
    return first, np.append(first[1:], len(sequence))[: len(first)]


def _weights_by_length(grammar: Grammar) -> list[NDArray[np.float32]]:
    """Build a table of the shapes' weights for each length of shape, starting at 1.

    A shape's index in its table is its letters read as the digits of a number.
    """
    shapes = {"P" * length: NAME_WEIGHT for length in range(1, _LONGEST_NAME + 1)}
    for shape, weight in grammar.shapes.items():
        # A proper noun may stand for any noun: "maladie de Parkinson", "Banque de France".
        for letters in product(*("NP" if letter == "N" else letter for letter in shape)):
            if "P" not in letters:
                shapes.setdefault("".join(letters), weight)
            else:
                shapes.setdefault(
                    "".join(letters), HOLDER_WEIGHT if "N" in letters else NAME_WEIGHT
                )
    tables = [np.zeros(len(_LETTERS) ** n, np.float32) for n in range(1, max(map(len, shapes)) + 1)]
    for shape, weight in shapes.items():
        number = int("".join(str(_LETTERS.index(letter)) for letter in shape), len(_LETTERS))
        tables[len(shape) - 1][number] = weight
    return tables
