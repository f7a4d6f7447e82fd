"""A glossary's entries, and their shape as spreadsheet rows."""

from collections.abc import Collection
from datetime import date
from urllib.parse import quote

from msgspec import Struct, field

from nerpipe.glossary.cells import printable, printable_lines

LISTED = ("candidate", "accepted")
UNLISTED = ("rejected", "stopped", "boilerplate", "short form", "fragment", "title")
KINDS = ("all", "terms", "names")
VARIANT_SEPARATOR = " | "
# The columns, with their widths in a spreadsheet.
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
    "acronym": 11,
    "part_of_speech": 15,
    "definition": 40,
    "defining_sentence": 60,
    "defining_source": 30,
    "broader": 26,
    "narrower": 36,
    "rename": 20,
    "merge_into": 20,
    "split_off": 20,
}
# CSV keeps the order above, because programs rely on it. A workbook is read by people, so it has an
# order of its own.
WORKBOOK_ORDER = (
    *("rank", "term", "decision", "definition", "note", "example", "source", "variants", "acronym"),
    *("part_of_speech", "freq", "doc_freq", "defining_sentence", "defining_source", "broader"),
    *("narrower", "rename", "merge_into", "split_off", "published", "url", "wikipedia", "score"),
    *("status", "key"),
)
Cell = str | float | date | None
_REVIEWERS_TEXT = ("definition", "note")
_MOST_RELATED = 20  # The most broader or narrower terms that one cell lists.


class Variant(Struct):
    spelling: str
    freq: int
    reason: str | None


class Related(Struct):
    term: str
    concept_id: int


class Entry(Struct):
    rank: int
    term: str
    score: float
    freq: int
    doc_freq: int
    variants: list[Variant]
    """All the spellings, including the term itself, with the commonest first."""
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
    is_name: bool = False
    acronym: str | None = None
    part_of_speech: str | None = None
    definition: str | None = None
    """The definition that a reviewer wrote."""
    defining_sentence: str | None = None
    defining_source: str | None = None
    broader: list[Related] = field(default_factory=list)
    narrower: list[Related] = field(default_factory=list)
    deprecated: list[str] = field(default_factory=list)
    """The spellings that a reviewer rejected."""


def wikipedia_url(title: str | None, term: str, language: str) -> str | None:
    if title is None:
        return None
    # Some lists of Wikipedia titles are all in lower case, so take the capitals from the term.
    if title.islower() and title == term.lower():
        title = term
    page = quote(title[0].upper() + title[1:].replace(" ", "_"), safe="(),:")
    return f"https://{language.partition('-')[0]}.wikipedia.org/wiki/{page}"


def spreadsheet_row(entry: Entry, columns: Collection[str] = COLUMNS) -> list[Cell]:
    def listed(related: list[Related]) -> str | None:
        more = [f"and {len(related) - _MOST_RELATED:,} more"] * (len(related) > _MOST_RELATED)
        return (
            VARIANT_SEPARATOR.join([*(one.term for one in related[:_MOST_RELATED]), *more]) or None
        )

    others = [variant.spelling for variant in entry.variants if variant.spelling != entry.term]
    derived: dict[str, Cell] = {
        "decision": entry.status if entry.status in ("accepted", "rejected") else None,
        "score": round(entry.score, 6),
        "variants": VARIANT_SEPARATOR.join(others) or None,
        # The language prefix stops a spreadsheet from taking "9/11" for a date or "007" for a
        # number.
        "key": f"{entry.language}:{entry.concept}",
        "broader": listed(entry.broader),
        "narrower": listed(entry.narrower),
        **dict.fromkeys(["rename", "merge_into", "split_off"]),
    }
    cells = (derived[name] if name in derived else getattr(entry, name) for name in columns)
    return [
        (printable_lines if name in _REVIEWERS_TEXT else printable)(cell)
        if isinstance(cell, str)
        else cell
        for name, cell in zip(columns, cells, strict=True)
    ]
