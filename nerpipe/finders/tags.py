"""The many ways in which token-classification models spell their tags, as one."""

import re

from nerpipe.examples.example import TERM
from nerpipe.text.names import type_of

_OUTSIDE = ("O", "0", "LABEL_0")
_PLACED = re.compile(r"([BIESLUM])(?:[-_](.+))?")


def plain_tag(tag: str) -> str:
    """As `nerpipe.examples.iob` reads it, with a usual type where the label is one: "B-person"."""
    if tag in _OUTSIDE:
        return "O"
    placed = _PLACED.fullmatch(tag)
    place, label = (placed[1], placed[2] or TERM) if placed else ("I", tag)
    return f"{place}-{type_of(label).replace('|', '/')}"


def types_of_tags(tags: list[str]) -> list[str]:
    return sorted({plain[2:] for plain in map(plain_tag, tags) if plain != "O"})
