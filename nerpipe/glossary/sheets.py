"""Find the reviewed rows in a spreadsheet, as people save it."""

import csv
import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from nerpipe.errors import NerpipeError
from nerpipe.glossary.cells import as_written
from nerpipe.sources.decoding import open_text
from nerpipe.sources.opening import source_file
from nerpipe.sources.tables.cells import as_string
from nerpipe.sources.tables.header import HEADER_SEARCH_ROWS

_READ = ("key", "term", "variants", "decision", "note")
Table = list[list[str]]


@dataclass(frozen=True, kw_only=True)
class Row:
    place: str
    key: str = ""
    term: str = ""
    variants: str = ""
    decision: str = ""
    note: str = ""


def read_rows(file: Path, encoding: str | None) -> list[Row]:
    """The rows with a decision or a note, from every sheet that has the glossary's header."""
    if file.suffix.lower() in (".xlsx", ".xlsm"):
        tables = {f'{file}, sheet "{name}"': table for name, table in _worksheets(file).items()}
    elif file.suffix.lower() in (".csv", ".tsv", ".txt"):
        tables = {str(file): _delimited(file, encoding)}
    else:
        raise NerpipeError(f"{file}: a review is read from .xlsx or .csv. Save it as one of those.")
    if not any(any(map(_is_header, table)) for table in tables.values()):
        raise NerpipeError(
            f'{file}: no row names the columns "decision" and "term" or "key". Keep the header that '
            "`nerpipe terms --out` wrote. A plain list of terms is for --stop-list."
        )
    return [row for where, table in tables.items() for row in _marked_rows(table, where)]


def _names(cells: Iterable[str]) -> list[str]:
    return [cell.strip('\ufeff"').strip().lower() for cell in cells]


def _is_header(cells: list[str]) -> bool:
    names = _names(cells)
    return "decision" in names and ("term" in names or "key" in names)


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
        if row.decision or row.note:
            yield row


def _delimited(file: Path, encoding: str | None) -> Table:
    with open_text(source_file(str(file)), encoding) as stream:
        text = stream.read()
    csv.field_size_limit(2**31 - 1)
    for delimiter in ",;\t|":
        head = csv.reader(io.StringIO(text, ""), delimiter=delimiter, skipinitialspace=True)
        if any(map(_is_header, islice(head, HEADER_SEARCH_ROWS))):
            break
    else:
        return []
    reader = csv.reader(
        io.StringIO(text, ""), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    table: Table = []
    try:
        table.extend(reader)
    except csv.Error as error:
        raise NerpipeError(
            f"{file}, row {len(table) + 1}: a quote is left open, or stands inside a quoted cell. "
            'Close it, and write a quote inside a cell as "".'
        ) from error
    return table


def _worksheets(file: Path) -> dict[str, Table]:
    import openpyxl

    with file.open("rb") as stream, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which aren't read.
        try:
            with closing(
                openpyxl.load_workbook(stream, read_only=True, data_only=True)
            ) as workbook:
                tables = {}
                for sheet in workbook.worksheets:
                    sheet.reset_dimensions()  # Some writers state them wrongly.
                    tables[sheet.title] = [list(map(as_string, row)) for row in sheet.values]
                return tables
        except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
            raise NerpipeError(
                f"{file}: the workbook is cut off, corrupt or locked by a password ({error}). "
                "Save it again as .xlsx or .csv."
            ) from error
