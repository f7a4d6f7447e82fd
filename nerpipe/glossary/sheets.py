"""Find the reviewed rows in a spreadsheet, as people save it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.glossary.cells import as_written
from nerpipe.sources.tables.sheets import Table, header_names, read_delimited, read_worksheets

_EDITS = ("merge_into", "split_off", "rename", "retype")
_READ = ("key", "term", "type", "variants", "decision", "note", *_EDITS)


@dataclass(frozen=True, kw_only=True)
class Row:
    place: str
    key: str = ""
    term: str = ""
    variants: str = ""
    decision: str = ""
    note: str = ""
    type: str = ""
    merge_into: str = ""
    split_off: str = ""
    rename: str = ""
    retype: str = ""


def read_rows(file: Path, encoding: str | None) -> list[Row]:
    """The rows that a reviewer marked, from every sheet with the header of a glossary or of entities."""
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        tables = read_worksheets(str(file))
    elif file.suffix.lower() in (".csv", ".tsv", ".txt"):
        tables = {str(file): read_delimited(str(file), encoding, _is_header)}
    else:
        raise NerpipeError(f"{file}: a review is read from .xlsx or .csv. Save it as one of those.")
    if not any(any(map(_is_header, table)) for table in tables.values()):
        raise NerpipeError(
            f'{file}: no row names the columns "decision" and "term", "key" or "name". Keep the header that '
            "`nerpipe terms --out` or `nerpipe entities --out` wrote. A plain list of terms is "
            "for --stop-list."
        )
    return [row for where, table in tables.items() for row in _marked_rows(table, where)]


def _is_header(cells: list[str]) -> bool:
    names = set(_names(cells))
    return bool(names & {"decision", *_EDITS}) and bool(names & {"term", "key"})


def _names(cells: list[str]) -> list[str]:
    """In a list of entities, the column of names is called `name`."""
    names = [name.replace(" ", "_") for name in header_names(cells)]
    return names if "term" in names else ["term" if name == "name" else name for name in names]


def _marked_rows(table: Table, where: str) -> Iterator[Row]:
    names: list[str] = []
    for number, cells in enumerate(table, 1):
        place = f"{where}, row {number}"
        if _is_header(cells):  # Again, where two files were joined.
            names = _names(cells)
            if twice := [name for name in _READ if names.count(name) > 1]:
                raise NerpipeError(f'{place}: two columns are named "{twice[0]}". Rename one.')
            continue
        named = zip(names, cells, strict=False)
        row = Row(place=place, **{n: as_written(cell.strip()) for n, cell in named if n in _READ})
        if row.decision or row.note or any(getattr(row, name) for name in _EDITS):
            yield row
