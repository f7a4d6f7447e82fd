"""Normal forms. Concept ids hash them, so a change here breaks users' stored ids."""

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
# Normalising sorts a run of combining marks in quadratic time. Unicode's remedy is a joiner after 30.
_LONG_RUN, _JOINER = re.compile(rf"([{MARKS}]{{30}})(?=[{MARKS}])"), "\u034f"
_CHUNK = re.compile(rf"(?:{LETTER}|[.&])+")


def normal_form(surface: str) -> str:
    """Unicode and spaces normalised, and lower-cased except for acronyms: "US" is not "us"."""
    form = plain_form(surface)
    if form.islower() or (form[1:].islower() and form.isalpha()):
        return form.lower()
    if " " in form and form.isupper():
        # A headline or a dateline, such as "NEW YORK". Its capitals say nothing, so the spelling must.
        return _CHUNK.sub(
            lambda word: word[0] if reads_as_acronym(word[0]) else word[0].lower(), form
        )
    return _CHUNK.sub(lambda chunk: _lower_unless_acronym(chunk[0]), form)


def caseless_form(surface: str) -> str:
    """What titles are matched on: title lists don't keep case reliably."""
    return plain_form(surface).casefold()


def concept_id(language: str, form: str) -> int:
    return stable_hash(f"{language}\0{form}")


def stable_hash(text: str) -> int:
    """63 bits, so that it is a non-negative BIGINT in every client."""
    return xxhash.xxh3_64_intdigest(text.encode("utf-8", "surrogatepass")) >> 1


def plain_form(surface: str) -> str:
    """One spelling of accents, spaces, quotes and dashes, with case as it is."""
    if not surface.isascii():
        surface = _LONG_RUN.sub(rf"\1{_JOINER}", surface.translate(_PLAIN))
        surface = unicodedata.normalize("NFKC", surface)
    return " ".join(surface.split())


def _lower_unless_acronym(chunk: str) -> str:
    stem = chunk.removesuffix("s")
    is_acronym = stem.isupper() and 2 <= sum(map(str.isalpha, stem)) <= _LONGEST_ACRONYM
    return chunk if is_acronym else chunk.lower()
