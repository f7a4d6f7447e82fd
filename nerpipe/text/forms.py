"""Normal forms, which are the spellings under which mentions are counted together.

A concept's id is a hash of its normal form, so a change here breaks users' stored ids.
"""

import re
import unicodedata

import xxhash

from nerpipe.text.acronyms import reads_as_acronym
from nerpipe.text.words import INVISIBLE, LETTER, MARKS

_LONGEST_ACRONYM = 6
_PLAIN = str.maketrans(
    dict.fromkeys(INVISIBLE)
    | {"\u200b": " "}
    | dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”", '"')
    | dict.fromkeys("‐‑‒–−", "-")
)
# Unicode normalisation sorts a run of combining marks in quadratic time. The standard's remedy is
# to break a long run with a joiner character after every 30 marks.
_LONG_RUN, _JOINER = re.compile(rf"([{MARKS}]{{30}})(?=[{MARKS}])"), "\u034f"
_CHUNK = re.compile(rf"(?:{LETTER}|[.&])+")


def normal_form(surface: str) -> str:
    """Normalise Unicode and spaces, and lower the case of everything but acronyms.

    Acronyms keep their capitals so that "US" stays distinct from "us".
    """
    form = plain_form(surface)
    if form.islower() or (form[1:].islower() and form.isalpha()):
        return form.lower()
    if " " in form and form.isupper():
        # This is a headline or a dateline, such as "NEW YORK". Every word is in capitals, so only
        # its spelling can show whether it is an acronym.
        return _CHUNK.sub(
            lambda word: word[0] if reads_as_acronym(word[0]) else word[0].lower(), form
        )
    return _CHUNK.sub(lambda chunk: _lower_unless_acronym(chunk[0]), form)


def caseless_form(surface: str) -> str:
    """Return the form that titles are matched on, since title lists don't keep case reliably."""
    return plain_form(surface).casefold()


def concept_id(language: str, form: str) -> int:
    return stable_hash(f"{language}\0{form}")


def stable_hash(text: str) -> int:
    """Hash a text to 63 bits, so that the result is a non-negative BIGINT in every client."""
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "surrogatepass")) >> 1


def plain_form(surface: str) -> str:
    """Give accents, spaces, quotes and dashes one spelling each, and leave the case as it is."""
    if not surface.isascii():
        surface = _LONG_RUN.sub(rf"\1{_JOINER}", surface.translate(_PLAIN))
        surface = unicodedata.normalize("NFKC", surface)
    return " ".join(surface.split())


def _lower_unless_acronym(chunk: str) -> str:
    stem = chunk.removesuffix("s")
    is_acronym = stem.isupper() and 2 <= sum(map(str.isalpha, stem)) <= _LONGEST_ACRONYM
    return chunk if is_acronym else chunk.lower()
