"""A user's list of phrases, each with an optional type, from text, CSV or XLSX."""

import logging
import re
from collections.abc import Iterator
from typing import NamedTuple

from nerpipe.errors import NerpipeError
from nerpipe.sources.decoding import open_text
from nerpipe.sources.file_types import ending_of
from nerpipe.sources.opening import source_file
from nerpipe.sources.tables.header import HEADER_SEARCH_ROWS
from nerpipe.sources.tables.sheets import Table, header_names, read_delimited, read_worksheets

log = logging.getLogger(__name__)
MOST_CHARS = 500
_PHRASE_COLUMNS = ("phrase", "phrases", "term", "terms", "name", "names", "keyword", "keywords")
_TYPE_COLUMNS = ("type", "label", "category")
_COMMENT = re.compile(r"\s*#(\s|$)")  # "#MeToo" is a phrase.
# nerpipe's own CSV files put an apostrophe before such a cell, so that a spreadsheet doesn't run it
# as a formula.
_MARKED_AS_TEXT = re.compile(r"^'(?=\s*[=+\-@])")


class Phrase(NamedTuple):
    text: str
    type: str | None


def read_phrases(file: str, encoding: str | None) -> list[Phrase]:
    ending = ending_of(file)
    if ending in (".xlsx", ".xlsm"):
        tables = read_worksheets(file)
    elif ending in (".csv", ".tsv"):
        tables = {file: read_delimited(file, encoding, _is_header)}
    elif ending in (".txt", ".text", ".lst", ".list", ""):
        with open_text(source_file(file), encoding) as lines:
            tables = {file: [[] if _COMMENT.match(line) else line.split("\t") for line in lines]}
    else:
        raise NerpipeError(
            f"{file}: phrases are read from .txt, .csv, .tsv or .xlsx. Save it as one."
        )
    # If any sheet has a header, the sheets without one are taken for notes and left out.
    headed = {where: table for where, table in tables.items() if _header_row(table) is not None}
    for where in tables.keys() - headed.keys() if headed else ():
        if any(map(any, tables[where])):
            log.warning('%s is left out, as no column of it is named "phrase".', where)
    phrases = [p for where, table in (headed or tables).items() for p in _phrases(table, where)]
    if not phrases:
        raise NerpipeError(f"{file}: there is no phrase in it. Write one on each line.")
    return phrases


def _is_header(cells: list[str]) -> bool:
    return any(name in _PHRASE_COLUMNS for name in header_names(cells))


def _header_row(table: Table) -> int | None:
    """Return the index of the header row, or None if there is no header.

    Titles and notes may stand above the header, but it must then have more filled cells than they
    do, or name a type column. So a lone "name" is a header only in the first row that isn't blank.
    """
    rows = [
        (n, cells) for n, cells in enumerate(table[:HEADER_SEARCH_ROWS]) if "".join(cells).strip()
    ]
    for index, (number, cells) in enumerate(rows):
        is_below_notes = _n_filled(cells) > max((_n_filled(c) for _, c in rows[:index]), default=0)
        has_type = any(name in _TYPE_COLUMNS for name in header_names(cells))
        if _is_header(cells) and (is_below_notes or has_type):
            return number
    return None


def _n_filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _phrases(table: Table, where: str) -> Iterator[Phrase]:
    header = _header_row(table)
    names = ["phrase", "type"] if header is None else header_names(table[header])
    phrase_at = next(names.index(name) for name in _PHRASE_COLUMNS if name in names)
    type_at = next((names.index(name) for name in _TYPE_COLUMNS if name in names), None)
    for number, cells in enumerate(table, 1):
        if header is not None and (number <= header or header_names(cells) == names):
            continue
        if "".join(cells[len(names) :]).strip():
            raise NerpipeError(
                f"{where}, row {number}: it has more than {len(names)} cell(s). Quote a phrase that "
                'holds a comma, and name the columns "phrase" and "type" in a first row.'
            )
        text, type = (_cell(cells, column) for column in (phrase_at, type_at))
        if len(text) > MOST_CHARS:
            raise NerpipeError(
                f"{where}, row {number}: the phrase has {len(text):,} characters; the limit is "
                f"{MOST_CHARS}. Give a list with one phrase on each line."
            )
        if text:
            yield Phrase(text, type or None)
        elif type:
            raise NerpipeError(f"{where}, row {number}: it has a type, but no phrase. Fill it in.")


def _cell(cells: list[str], column: int | None) -> str:
    cell = cells[column] if column is not None and column < len(cells) else ""
    return " ".join(_MARKED_AS_TEXT.sub("", cell.lstrip("\ufeff")).split())
