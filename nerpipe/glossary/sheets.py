"""Find the reviewed rows in a spreadsheet, in whatever form people have saved it."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.glossary.cells import as_written
from nerpipe.glossary.entries import COLUMNS, VARIANT_SEPARATOR
from nerpipe.glossary.xlsx import GUIDE_SHEET
from nerpipe.sources.tables.sheets import Table, header_names, read_delimited, read_worksheets
from nerpipe.text.forms import normal_form

log = logging.getLogger(__name__)
KEY = re.compile(r"[\w-]+:(.+)")
_EDITS = ("merge_into", "split_off", "rename", "retype")
_DESCRIBING = ("definition", "part_of_speech", "example", "source", "url")
# Other headings that glossaries give these columns, in the bundled languages.
_OTHER_NAMES = {
    **dict.fromkeys(
        ["terms", "terme", "termes", "benennung", "begriff", "término", "termen"], "term"
    ),
    **dict.fromkeys(["définition", "definición", "definitie"], "definition"),
    **dict.fromkeys(
        [
            "synonym",
            "synonyms",
            "synonyme",
            "synonymes",
            "sinónimos",
            "synoniemen",
            "variantes",
            "varianten",
        ],
        "variants",
    ),
    **dict.fromkeys(
        ["notes", "comment", "comments", "remarque", "anmerkung", "nota", "opmerking"], "note"
    ),
    **dict.fromkeys(["statut", "estado"], "status"),
}
_READ = ("key", "term", "type", "variants", "decision", "note", "status", *_DESCRIBING, *_EDITS)


@dataclass(frozen=True, kw_only=True)
class Row:
    place: str
    key: str = ""
    term: str = ""
    variants: str = ""
    decision: str = ""
    note: str = ""
    definition: str = ""
    part_of_speech: str = ""
    example: str = ""
    source: str = ""
    url: str = ""
    type: str = ""
    merge_into: str = ""
    split_off: str = ""
    rename: str = ""
    retype: str = ""
    status: str = ""

    @property
    def concept(self) -> str:
        key = KEY.fullmatch(self.key)
        return normal_form(key[1] if key else self.term)

    @property
    def spellings(self) -> list[str]:
        """The term, and then its variants."""
        return [self.term, *filter(None, self.variants.split(VARIANT_SEPARATOR))]


def read_rows(file: Path, encoding: str | None) -> list[Row]:
    """Return the rows that a reviewer marked.

    Every sheet that has the header of a glossary or of a list of entities is read.
    """
    tables = _tables(file, encoding, _is_header)
    if not any(any(map(_is_header, table)) for table in tables.values()):
        raise NerpipeError(
            f'{file}: no row names the columns "decision" and "term", "key" or "name". Keep the header that '
            "`nerpipe terms --out` or `nerpipe entities --out` wrote. Give a glossary from "
            "elsewhere as --glossary, and a plain list of terms as --stop-list."
        )
    rows = (
        row for where, table in tables.items() for row in _rows(table, where, _is_header, _names)
    )
    return [row for row in rows if row.decision or row.note or row.definition or _has_edit(row)]


def read_term_rows(file: Path, encoding: str | None, language_names: set[str]) -> list[Row]:
    """Return every row that has a term, from a glossary that was made elsewhere.

    The column of terms must be headed "term", or with the name of its language.
    """

    def names(cells: list[str]) -> list[str]:
        known = [_OTHER_NAMES.get(name, name) for name in _names(cells)]
        own = [name.split("-")[0].split("_")[0] in language_names for name in known]
        return (
            ["term" if is_own else name for name, is_own in zip(known, own, strict=True)]
            if "term" not in known
            else known
        )

    def is_header(cells: list[str]) -> bool:
        return "term" in names(cells)

    tables = _tables(file, encoding, is_header)
    if not any(any(map(is_header, table)) for table in tables.values()):
        raise NerpipeError(f'{file}: no column is headed "term". Add that heading above the terms.')
    for where, table in tables.items():
        header = next(filter(is_header, table), [])
        named = zip(header, names(header), strict=False)
        if unread := [cell for cell, name in named if name and name not in (*_READ, *COLUMNS)]:
            log.warning(
                '%s: these columns are not read: %s. Head one "definition", "note" or "synonyms" to keep it.',
                where,
                ", ".join(map(repr, unread)),
            )
    rows = (
        _rows(table, where, is_header, names, has_one_header=True)
        for where, table in tables.items()
    )
    return [row for some in rows for row in some if row.term]


def _tables(
    file: Path, encoding: str | None, is_header: Callable[[list[str]], bool]
) -> dict[str, Table]:
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        tables = read_worksheets(str(file))
        return {
            where: table
            for where, table in tables.items()
            if not where.endswith(f'"{GUIDE_SHEET}"')
        }
    if file.suffix.lower() in (".csv", ".tsv", ".txt"):
        return {str(file): read_delimited(str(file), encoding, is_header)}
    raise NerpipeError(
        f"{file}: a review is read from .xlsx or .csv. Save it as one of those, or give TBX as --glossary."
    )


def _has_edit(row: Row) -> bool:
    return any(getattr(row, name) for name in _EDITS)


def _is_header(cells: list[str]) -> bool:
    names = set(_names(cells))
    return bool(names & {"decision", *_EDITS}) and bool(names & {"term", "key"})


def _names(cells: list[str]) -> list[str]:
    """Return the column names in a header row.

    A list of entities has a column `name` in place of `term`, and it is read as `term`.
    """
    names = [name.replace(" ", "_") for name in header_names(cells)]
    return names if "term" in names else ["term" if name == "name" else name for name in names]


def _rows(
    table: Table,
    where: str,
    is_header: Callable[[list[str]], bool],
    names_in: Callable[[list[str]], list[str]],
    has_one_header: bool = False,
) -> Iterator[Row]:
    names: list[str] = []
    for number, cells in enumerate(table, 1):
        place = f"{where}, row {number}"
        # The header may come again further down, where several files were joined.
        if is_header(cells) and not (names and has_one_header):
            names = names_in(cells)
            if twice := [name for name in _READ if names.count(name) > 1]:
                raise NerpipeError(f'{place}: two columns are named "{twice[0]}". Rename one.')
            continue
        named = zip(names, cells, strict=False)
        yield Row(place=place, **{n: as_written(cell.strip()) for n, cell in named if n in _READ})
