"""Cut a text into pieces, so that nested and overlapping mentions can be drawn."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from nerpipe.pages.questions import Row


@dataclass(frozen=True)
class Piece:
    text: str
    start: int
    end: int
    marks: list[Row]
    """The marks that cover this piece, the outermost first."""


def pieces(text: str, marks: Sequence[Row], offset: int = 0) -> list[Piece]:
    """Cut a text wherever a mark starts or ends.

    Each mark has a start_char and an end_char, and may reach beyond the text. `offset` is the
    position of the text's first character, counted in the same way.
    """
    stop = offset + len(text)
    edges = {mark[edge] for mark in marks for edge in ("start_char", "end_char")}
    cuts = sorted({offset, stop} | {edge for edge in edges if offset < edge < stop})
    waiting = sorted(marks, key=lambda mark: -mark["start_char"])
    found: list[Piece] = []
    covering: list[Row] = []
    for start, end in pairwise(cuts):
        while waiting and waiting[-1]["start_char"] <= start:
            covering = [*covering, waiting.pop()]
        covering = sorted(
            (mark for mark in covering if mark["end_char"] > start),
            key=lambda mark: (-mark.get("lane", 0), mark["start_char"] - mark["end_char"]),
        )
        found.append(Piece(text[start - offset : end - offset], start, end, covering))
    return found


def in_lanes(mentions: Iterable[Row]) -> list[Row]:
    """Give each mention a lane, and return the mentions in reading order.

    A lane is the level at which a mention is underlined. It lies further from the text than the
    lane of any shorter mention that overlaps it.
    """
    highest: dict[int, int] = {}
    placed = []
    for one in sorted(
        mentions, key=lambda one: (one["end_char"] - one["start_char"], one["start_char"])
    ):
        characters = range(one["start_char"], one["end_char"])
        lane = 1 + max((highest.get(at, -1) for at in characters), default=-1)
        highest |= dict.fromkeys(characters, lane)
        placed.append(one | {"lane": lane})
    return sorted(placed, key=lambda one: (one["start_char"], -one["end_char"]))


def places_of(text: str, phrases: Iterable[str]) -> list[Row]:
    """Find where the phrases occur as whole words, whatever their case and spacing."""
    patterns = [r"\s+".join(map(re.escape, phrase.split())) for phrase in phrases if phrase.split()]
    return [
        {"start_char": found.start(), "end_char": found.end()}
        for pattern in patterns
        for found in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)
    ]


def parts(text: str, size: int) -> list[tuple[int, int]]:
    """Split a text into parts of at most `size` characters, and return their starts and ends.

    A part ends after a line if it can, and otherwise after a word.
    """
    cuts = [0]
    while len(text) - cuts[-1] > size:
        low, high = cuts[-1] + size // 2, cuts[-1] + size
        cuts.append(text.rfind("\n", low, high) + 1 or text.rfind(" ", low, high) + 1 or high)
    return list(pairwise([*cuts, len(text)]))
