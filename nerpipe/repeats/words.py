"""Some texts as arrays of words, for fingerprints. A word is whatever stands between white space."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from nerpipe.text.words import Indices

Hashes = NDArray[np.uint64]
MIX = np.uint64(0x9E3779B97F4A7C15)
# No character from here on is white space or one of the quotation marks below.
_LAST_PLAIN = 0x3001
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_PLAIN + 1)])
_IS_MARK = np.isin(np.arange(_LAST_PLAIN + 1), [*map(ord, '"“”„«»')])
_BEFORE_OPENING = [*map(ord, "([—–:")]
# A quotation that is never closed ends after this many characters.
_LONGEST_QUOTATION = 800


@dataclass(frozen=True)
class Words:
    """The words of some texts.

    Positions count code points through all the texts, with a space before and after each text.
    """

    texts: list[str]

    @cached_property
    def text_starts(self) -> Indices:
        return np.cumsum([1, *(len(text) + 1 for text in self.texts)])

    @cached_property
    def starts(self) -> Indices:
        return np.flatnonzero(self._is_space[:-1] & ~self._is_space[1:]) + 1

    @cached_property
    def ends(self) -> Indices:
        return np.flatnonzero(~self._is_space[:-1] & self._is_space[1:]) + 1

    @cached_property
    def hashes(self) -> Hashes:
        """A hash of each word, made from its pairs of neighbouring characters.

        The kind of white space around a word makes no difference to its hash.
        """
        codes = self._codes * ~self._is_space
        pairs = (codes[:-1] * np.uint32(0x01000193) + codes[1:]) * np.uint32(0x85EBCA6B)
        pairs ^= pairs >> np.uint32(15)
        return np.add.reduceat(pairs, self.starts - 1, dtype=np.uint64) * MIX

    def are_quoted(self, positions: Indices) -> NDArray[np.bool_]:
        """Say for each position whether the last quotation mark before it is an opening one."""
        marks = np.flatnonzero(_IS_MARK[self._plain_codes])
        follows_gap = self._is_space[marks - 1] | np.isin(self._codes[marks - 1], _BEFORE_OPENING)
        # French puts a space after its opening mark, where other languages have none.
        is_french = self._codes[marks] == ord("«")
        opens = follows_gap & (~self._is_space[marks + 1] | is_french)
        events = np.concatenate([self.text_starts - 1, marks])
        order = events.argsort()
        last = order[events[order].searchsorted(positions, "right") - 1]
        is_open = np.append(np.zeros(len(self.text_starts), np.bool_), opens)[last]
        return is_open & (positions - events[last] < _LONGEST_QUOTATION)

    @cached_property
    def _codes(self) -> NDArray[np.uint32]:
        joined = " ".join(["", *self.texts, ""])
        return np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32)

    @cached_property
    def _plain_codes(self) -> NDArray[np.uint32]:
        return np.minimum(self._codes, _LAST_PLAIN)

    @cached_property
    def _is_space(self) -> NDArray[np.bool_]:
        return _IS_SPACE[self._plain_codes]
