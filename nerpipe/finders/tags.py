"""Convert the many spellings of token-classification models' tags to a single one."""

import re

from nerpipe.examples.example import TERM
from nerpipe.text.names import type_of

_OUTSIDE = ("O", "0", "LABEL_0")
_PLACED = re.compile(r"([BIESLUM])(?:[-_](.+))?")


def plain_tag(tag: str) -> str:
    """Spell a tag the way that `nerpipe.examples.iob` reads it.

    A label that stands for one of the usual types becomes that type, so "B-PER" becomes "B-person".
    """
    if tag in _OUTSIDE:
        return "O"
    placed = _PLACED.fullmatch(tag)
    place, label = (placed[1], placed[2] or TERM) if placed else ("I", tag)
    return f"{place}-{type_of(label).replace('|', '/')}"


def types_of_tags(tags: list[str]) -> list[str]:
    return sorted({plain[2:] for plain in map(plain_tag, tags) if plain != "O"})
