"""Write a model's errors as CSV, JSON Lines or one offline page."""

import json
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from nerpipe.examples.example import Span
from nerpipe.files.atomic import replacing
from nerpipe.files.endings import checked_ending
from nerpipe.glossary.cells import printable
from nerpipe.glossary.entries import Cell
from nerpipe.glossary.writing import write_csv
from nerpipe.pages.rendering import render
from nerpipe.scoring.mistakes import KINDS, Mistake

_COLUMNS = (
    *("kind", "gold", "gold_label", "found", "found_label", "sentence", "doc"),
    *("gold_start", "gold_end", "found_start", "found_end"),
)
_MOST_ON_PAGE, _COMMONEST = 2000, 10  # Both limits apply to each kind of mistake.


def check_name(file: Path) -> None:
    checked_ending(file, _WRITERS)


def write_mistakes(file: Path, mistakes: list[Mistake], model: str) -> None:
    ordered = sorted(mistakes, key=lambda one: KINDS.index(one.kind))
    with replacing(file) as partial:
        _WRITERS[file.suffix.lower()](partial, ordered, model)


def _row(one: Mistake) -> list[Cell]:
    """Return a mistake as a row. Its offsets count from the start of the example's text."""

    def described(span: Span | None) -> list[Cell]:
        return [one.words(span), span and span.label]

    def placed(span: Span | None) -> list[Cell]:
        return [one.sentence_start + edge for edge in span[:2]] if span else [None, None]

    return [
        *(one.kind, *described(one.gold), *described(one.found), one.sentence.strip(), one.doc),
        *(*placed(one.gold), *placed(one.found)),
    ]


def _write_table(file: Path, mistakes: list[Mistake], model: str) -> None:
    rows = ([printable(c) if isinstance(c, str) else c for c in _row(one)] for one in mistakes)
    write_csv(file, _COLUMNS, rows)


def _write_lines(file: Path, mistakes: list[Mistake], model: str) -> None:
    with file.open("w") as stream:
        for one in mistakes:
            stream.write(json.dumps(dict(zip(_COLUMNS, _row(one), strict=True))) + "\n")


def _write_page(file: Path, mistakes: list[Mistake], model: str) -> None:
    by_kind = {kind: [one for one in mistakes if one.kind == kind] for kind in KINDS}
    commonest = {
        kind: Counter(one.words(one.gold or one.found) for one in some).most_common(_COMMONEST)
        for kind, some in by_kind.items()
    }
    values = {"by_kind": by_kind, "commonest": commonest, "most": _MOST_ON_PAGE, "pieces": _pieces}
    file.write_text(render("mistakes.html", model=model, **values), "utf-8", errors="replace")


def _pieces(one: Mistake) -> list[tuple[str, str]]:
    """Cut the sentence at the edges of the spans, and say which spans cover each piece.

    A piece is marked "gold", "found", both or neither.
    """
    sides = {name: span for name, span in (("gold", one.gold), ("found", one.found)) if span}
    edges = sorted({0, len(one.sentence), *(edge for span in sides.values() for edge in span[:2])})
    return [
        (
            one.sentence[start:end],
            " ".join(n for n, span in sides.items() if span[0] <= start < span[1]),
        )
        for start, end in pairwise(edges)
    ]


_WRITERS: dict[str, Callable[[Path, list[Mistake], str], None]] = {
    ".csv": _write_table,
    ".jsonl": _write_lines,
    ".html": _write_page,
}
