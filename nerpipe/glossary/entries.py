"""A glossary's entries, and their shape as spreadsheet rows."""

from collections.abc import Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING
from urllib.parse import quote

import msgspec
from msgspec import Struct

from nerpipe.database.scripts import read_script
from nerpipe.glossary.cells import printable

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

LISTED = ("candidate", "accepted")
UNLISTED = ("rejected", "stopped", "boilerplate", "short form", "fragment", "title")
VARIANT_SEPARATOR = " | "
# With their widths in a spreadsheet.
COLUMNS = {
    "rank": 7,
    "term": 32,
    "decision": 12,
    "note": 20,
    "score": 9,
    "freq": 9,
    "doc_freq": 11,
    "variants": 36,
    "example": 80,
    "source": 36,
    "published": 12,
    "url": 30,
    "wikipedia": 30,
    "status": 12,
    "key": 24,
}
Cell = str | float | date | None
_ROWS_AT_ONCE = 10_000


class Variant(Struct):
    spelling: str
    freq: int
    reason: str | None


class Entry(Struct):
    rank: int
    term: str
    score: float
    freq: int
    doc_freq: int
    variants: list[Variant]
    """All its spellings, the term too, commonest first."""
    example: str
    source: str
    published: date | None
    url: str | None
    wikipedia: str | None
    status: str
    note: str | None
    concept_id: int
    concept: str
    language: str


def read_entries(
    connection: "DuckDBPyConnection",
    corpus: str,
    *,
    top: int | None,
    statuses: Sequence[str] = LISTED,
    grouped: bool = True,
) -> Iterator[Entry]:
    parameters = {"corpus": corpus, "top": top, "statuses": list(statuses), "grouped": grouped}
    result = connection.sql(read_script("glossary/entries"), params=parameters)
    for batch in result.to_arrow_reader(_ROWS_AT_ONCE):
        for row in batch.to_pylist():
            row["wikipedia"] = wikipedia_url(row["wikipedia_title"], row["term"], row["language"])
            yield msgspec.convert(row, Entry)


def wikipedia_url(title: str | None, term: str, language: str) -> str | None:
    if title is None:
        return None
    if title.islower() and title == term.lower():  # Some title lists have lost their capitals.
        title = term
    page = quote(title[0].upper() + title[1:].replace(" ", "_"), safe="(),:")
    return f"https://{language.partition('-')[0]}.wikipedia.org/wiki/{page}"


def spreadsheet_row(entry: Entry) -> list[Cell]:
    others = [variant.spelling for variant in entry.variants if variant.spelling != entry.term]
    derived: dict[str, Cell] = {
        "decision": entry.status if entry.status in ("accepted", "rejected") else None,
        "score": round(entry.score, 6),
        "variants": VARIANT_SEPARATOR.join(others) or None,
        # With the prefix, no spreadsheet takes "9/11" for a date or "007" for a number.
        "key": f"{entry.language}:{entry.concept}",
    }
    cells = (derived[name] if name in derived else getattr(entry, name) for name in COLUMNS)
    return [printable(cell) if isinstance(cell, str) else cell for cell in cells]
