"""What the spelling of English tokens shows: runs of capitalised words, codes and hashtags."""

import re
from enum import IntFlag, auto
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from nerpipe.text.sequence import TokenSequence
from nerpipe.text.words import Indices

Flags = NDArray[np.bool_]
Places = tuple[Indices, Indices]
"""The starts and ends of some spans of tokens."""

_PREPOSITIONS = frozenset(
    "aboard about above across after against along alongside amid among amongst around as at "  # noqa: SIM905
    "before behind below beneath beside besides between beyond by despite during except for from "
    "in into of off on onto out over per since than through throughout till to toward towards "
    "under unlike until up upon versus via with within without".split()
)
# These come before a number without making a code, as in "mid-90s" and "top-10".
_BEFORE_NUMBERS = _PREPOSITIONS | frozenset(
    "a age and early late mid near non or plus post pre sub the top".split()  # noqa: SIM905
)
_LONGEST_PLAIN_NUMBER = 3
_HONORIFIC = re.compile(r"(Mrs?|Ms|Dr|Sens?|Reps?|Gov|Gen|Lt|Col|Sgt|Capt|Adm|Prof|Rev)\.?")
# "H1N1" and "5G" match. "130K" doesn't, and nor do most of the random strings in short links.
_CODE = re.compile(r"[^\W\d_]+\d+(?:[A-Z]+\d*|s)?|\d[A-Z]+")
# In a headline, fewer than this share of the words are in lower case.
_HEADLINE_SHARE = 0.3


class Shape(IntFlag):
    WORD = auto()
    CAPITALISED = auto()
    LOWER_CASE = auto()
    HONORIFIC = auto()
    ONE_LETTER = auto()
    PREPOSITION = auto()
    BEFORE_NUMBERS = auto()
    NUMBER = auto()
    SHORT_NUMBER = auto()
    CODE = auto()
    HYPHEN = auto()
    FULL_STOP = auto()
    COMMA = auto()
    HASH = auto()


_MARKS = {".": Shape.FULL_STOP, ",": Shape.COMMA, "#": Shape.HASH} | dict.fromkeys(
    "-\u2010\u2011", Shape.HYPHEN
)


@lru_cache(maxsize=200_000)
def _shape(form: str) -> int:
    first, lower = form[0], form.lower()
    is_honorific = bool(_HONORIFIC.fullmatch(form))
    facts = {
        Shape.WORD: any(map(str.isalnum, form)),
        Shape.CAPITALISED: first.isupper() and not is_honorific,
        Shape.HONORIFIC: is_honorific,
        Shape.LOWER_CASE: first.islower(),
        Shape.ONE_LETTER: len(form) == 1 and first.isalpha(),
        Shape.PREPOSITION: lower in _PREPOSITIONS,
        Shape.BEFORE_NUMBERS: lower in _BEFORE_NUMBERS,
        Shape.NUMBER: first.isdigit() and form.isalnum(),
        Shape.SHORT_NUMBER: form.isdigit() and len(form) <= _LONGEST_PLAIN_NUMBER,
        Shape.CODE: lower != form and bool(_CODE.fullmatch(form)),
    }
    return sum(shape for shape, holds in facts.items() if holds) + _MARKS.get(form, 0)


class Shapes:
    def __init__(self, sequence: TokenSequence) -> None:
        self.sequence = sequence
        of_forms = np.fromiter(map(_shape, sequence.vocabulary), np.int16, len(sequence.vocabulary))
        self._shapes = of_forms[sequence.form]
        self.is_attached: Flags = ~sequence.spaced
        """Whether a token follows the one before it with no space."""
        self.opens_sentence: Flags = np.zeros(len(sequence), np.bool_)
        self.opens_sentence[sequence.sentence_edges[:-1]] = True

    def have(self, shape: Shape) -> Flags:
        """Say for each token whether it has any of these shapes."""
        return self._shapes & int(shape) != 0

    @cached_property
    def in_headline(self) -> Flags:
        """For each token, whether it is in a headline, where capitals say nothing about names."""
        edges = self.sequence.sentence_edges
        lower, capitalised = (
            np.diff(np.append(0, self.have(shape).cumsum())[edges])
            for shape in (Shape.LOWER_CASE, Shape.CAPITALISED)
        )
        return np.repeat(lower < _HEADLINE_SHARE * (lower + capitalised), np.diff(edges))

    @cached_property
    def capital_tells(self) -> Flags:
        """For each token, whether a capital letter there would show that it is a name.

        That holds after a lower-case word, a comma or a title such as "Mr.", but not in a headline
        or at the start of a sentence.
        """
        follows_plain = _before(self.have(Shape.LOWER_CASE | Shape.COMMA | Shape.HONORIFIC))
        return follows_plain & ~self.opens_sentence & ~self.in_headline

    def capitalised_runs(self) -> Places:
        """Find the longest runs of capitalised words.

        A run continues through hyphens and through the full stops of initials.
        """
        capitalised = self.have(Shape.CAPITALISED)
        after_initial = self.have(Shape.FULL_STOP) & _before(self.have(Shape.ONE_LETTER))
        joints = (self._inner_hyphens | after_initial) & _before(capitalised)
        joints &= _after(capitalised & ~self.opens_sentence)
        return self._runs(capitalised | joints)

    def codes(self) -> Places:
        """Find words with digits, such as "G20", "COVID-19", "H-1B", "SARS-CoV-2" and "omega-3"."""
        is_word = self.have(Shape.CAPITALISED | Shape.LOWER_CASE) & ~self.have(Shape.BEFORE_NUMBERS)
        named = is_word & self.have(Shape.CAPITALISED)
        to_number = self._inner_hyphens & (
            _before(named) & _after(self.have(Shape.NUMBER))
            | _before(is_word & ~self.is_attached) & _after(self.have(Shape.SHORT_NUMBER))
        )
        hyphens = to_number | self._inner_hyphens & _before(named) & _after(named)
        starts, ends = self._runs(
            hyphens | _before(hyphens) | _after(hyphens) | self.have(Shape.CODE), self.is_attached
        )
        so_far = np.append(0, (to_number | self.have(Shape.CODE)).cumsum())
        has_digit = so_far[ends] > so_far[starts]
        # A number attached to the token before it is an amount, as in "$5M". A code such as "5G"
        # follows a space.
        is_amount = self.have(Shape.NUMBER)[starts] & self.is_attached[starts]
        return starts[has_digit & ~is_amount], ends[has_digit & ~is_amount]

    def hashtags(self) -> Places:
        """Find hashtags such as "#MeToo", and single letters followed by a hash, such as "C#"."""
        is_word, hashes = self.have(Shape.CAPITALISED | Shape.LOWER_CASE), self.have(Shape.HASH)
        ends_word = self.is_attached & _before(is_word | self.have(Shape.NUMBER))
        leads = hashes & _after(is_word & self.is_attached)
        trails = hashes & ends_word & _before(self.have(Shape.ONE_LETTER)) & ~leads
        starts = np.flatnonzero(leads & ~ends_word | _after(trails))
        return starts, starts + 2

    @cached_property
    def _inner_hyphens(self) -> Flags:
        return self.have(Shape.HYPHEN) & self.is_attached & _after(self.is_attached)

    def _runs(self, members: Flags, may_follow: Flags | bool = True) -> Places:
        goes_on = members & _before(members) & ~self.opens_sentence & may_follow
        return np.flatnonzero(members & ~goes_on), np.flatnonzero(members & ~_after(goes_on)) + 1


def _before(flags: Flags) -> Flags:
    """For each token, the flag of the one before it."""
    return np.append(False, flags)[:-1]


def _after(flags: Flags) -> Flags:
    return np.append(flags, False)[1:]
