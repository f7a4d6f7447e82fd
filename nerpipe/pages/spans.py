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
    """Those that cover it, the outermost first."""


def pieces(text: str, marks: Sequence[Row], offset: int = 0) -> list[Piece]:
    """`text` starts at `offset`. Each mark has start_char and end_char, and may reach past the text."""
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
    """Give each a lane, further out than that of any shorter one that it touches."""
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
    """Where some phrases stand as whole words, in any case and spacing."""
    patterns = [r"\s+".join(map(re.escape, phrase.split())) for phrase in phrases if phrase.split()]
    return [
        {"start_char": found.start(), "end_char": found.end()}
        for pattern in patterns
        for found in re.finditer(rf"(?<!\w){pattern}(?!\w)", text, re.IGNORECASE)
    ]


def parts(text: str, size: int) -> list[tuple[int, int]]:
    """Starts and ends of parts of at most `size` characters, cut after a line or else a word."""
    cuts = [0]
    while len(text) - cuts[-1] > size:
        low, high = cuts[-1] + size // 2, cuts[-1] + size
        cuts.append(text.rfind("\n", low, high) + 1 or text.rfind(" ", low, high) + 1 or high)
    return list(pairwise([*cuts, len(text)]))
