"""Split text into tokens, with code-point offsets."""

import re
import unicodedata
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]

_ABBREVIATIONS = (
    "Mrs?|Ms|Dr|St|Jr|Sr|Inc|Corp|Co|Ltd|Bros|Sens?|Reps?|Gov|Gen|Lt|Col|Sgt|Capt|Adm|Prof|Rev|"
    "Mt|Ft|Ph\\.D|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|vs?|etc"
)
# One of these prefixes joins a lower-case word, so "anti-abortion" is one token and "anti" is never
# a concept. Before a capital it doesn't join, so "anti-NATO" is three tokens.
_PREFIXES = "anti|co|counter|de|e|ex|inter|mid|multi|neo|non|post|pre|pro|re|semi|sub|un|vice"
_BEFORE_NOT = "do|does|did|is|are|was|were|has|have|had|ca|wo|ai|could|should|would|need|must"
# French shortens words such as "le" and "de" before these letters. "l'énergie" is split into two
# tokens, while the name "D'Angelo" stays as one.
_VOWELS = "aeiouyhàâéèêîïôœû"


def _of_category(prefix: str) -> str:
    return "".join(
        c for c in map(chr, range(0x10000)) if unicodedata.category(c).startswith(prefix)
    )


# `re` is five times as fast as `regex` here, but its \w leaves out combining marks.
MARKS = _of_category("M")
INVISIBLE = _of_category("Cf")
LETTER = rf"[\w{MARKS}]"
UNSPACED_SCRIPTS = r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]"
"""Matches a character of a script that puts no spaces between words.

The scripts are those of Thai, Lao, Burmese, Khmer, Japanese and Chinese.
"""
_CLITIC = rf"(?i:s|re|ve|ll|d|m)(?!{LETTER})"
_JOINER = rf"(?:[\xad\u200c\u200d\u2060]++|&|['’](?!{_CLITIC}))"
_KINDS_OF_TOKEN = [
    r"[A-Za-z]++(?=[ ,])",  # This shortcut matches most tokens, and changes no result.
    r"(?:https?://|www\.)\S*[\w/]",
    rf"[^\W\d_](?:\.[^\W\d_](?!{LETTER}))++\.?",  # U.S.
    rf"(?:{_ABBREVIATIONS})\.(?!{LETTER})",
    rf"\d++(?:[.,:]\d++)++{LETTER}*+",
    rf"(?i:(?:{_BEFORE_NOT})(?=n['’]t\b))",
    rf"(?<=[\w{MARKS}.)])['’]{_CLITIC}",
    rf"(?:[cdjlmnst]|(?:jus|lors|puis)?qu)['’](?=(?i:[{_VOWELS}]))|[CDJLNS]['’](?=[{_VOWELS}])",
    r"L['’](?=[AEIOUYH][A-Z]|[ÂÉÈÊÎÔŒ])",  # This splits "L'ECG" and "L'Écosse", but not "L'Oréal".
    rf"(?:(?i:{_PREFIXES})-(?=[a-z]))?{LETTER}++(?:{_JOINER}{LETTER}++)*+",
    r"\.{2,}|-{2,}",
    rf"[^\x00-\x1f\x7f-\x9f{INVISIBLE}][{MARKS}]*+",
]
_TOKEN = re.compile(rf"((?=\S)(?:{'|'.join(_KINDS_OF_TOKEN)}))")


@dataclass(frozen=True, slots=True)
class Tokens:
    """The tokens of one text. Punctuation marks are tokens; spaces and invisible marks are not."""

    forms: list[str]
    starts: Indices
    ends: Indices
    spaced: NDArray[np.bool_]
    """Whether white space comes before the token. A span's length in words counts these."""


def tokenize(text: str) -> Tokens:
    pieces = _TOKEN.split(text)  # gap, token, gap, ..., gap
    edges = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    gaps = pieces[:-1:2]
    is_space = {gap: any(map(str.isspace, gap)) for gap in set(gaps)}
    spaced = np.fromiter(map(is_space.__getitem__, gaps), np.bool_, len(gaps))
    return Tokens(pieces[1::2], edges[:-1:2], edges[1::2], spaced)


def given_tokens(text: str, bounds: list[tuple[int, int]]) -> Tokens:
    """Make tokens from the bounds that an annotated data set has already fixed."""
    starts, ends = np.array(bounds, np.int64).reshape(-1, 2).T
    spaced = np.concatenate([[False], starts[1:] > ends[:-1]])[: len(bounds)]
    return Tokens([text[start:end] for start, end in bounds], starts, ends, spaced)
