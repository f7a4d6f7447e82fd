"""CSV and TSV, with commas, semicolons, tabs or bars between the cells."""

import csv
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Self

from nerpipe.errors import DamagedSourceError
from nerpipe.sources.decoding import Oversize, lines_of, open_text
from nerpipe.sources.limits import max_record_chars, too_long
from nerpipe.sources.records import Item, ReadOptions, Rejected, SourceFile
from nerpipe.sources.tables.columns import find_columns
from nerpipe.sources.tables.header import (
    HEADER_SEARCH_ROWS,
    column_names,
    header_rank,
    is_filler,
    is_header,
)
from nerpipe.sources.tables.rows import Row, read_table

_HEAD_CHARS = 1 << 18
_BAD_QUOTE = (
    "a quote is left open, or stands inside a quoted cell. "
    'Close it, and write a quote inside a cell as "".'
)


@dataclass(frozen=True, kw_only=True)
class _Layout:
    delimiter: str
    is_spaced: bool
    """True if a space follows each delimiter."""
    header: list[str]
    last_header_line: int


def read_csv(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    return _read(file, options, delimiters=",;\t|")


def read_tsv(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    return _read(file, options, delimiters="\t,;|")


def _read(file: SourceFile, options: ReadOptions, delimiters: str) -> Iterator[Item]:
    csv.field_size_limit(2**31 - 1)  # _Lines sets the real limit.
    head = _first_lines(file, options)
    if not "".join(head).strip():
        return
    layout = _find_layout(head, delimiters, options)
    header, headerless = layout.header, _headerless_layout(head, delimiters)
    if not find_columns(header, options):
        first = next(filter(None, csv.reader(head, delimiter=headerless.delimiter)))
        header = first if len(first) == len(headerless.header) > 1 else header
    if not is_header(file.name, header, options):
        layout = headerless
    yield from read_table(file.name, partial(_rows, file, layout, options), options)


def _first_lines(file: SourceFile, options: ReadOptions) -> list[str]:
    lines: list[str] = []
    room = _HEAD_CHARS
    try:
        with open_text(file, options.encoding) as text:
            while room and (line := text.readline(room)):
                lines.append(line)
                room -= len(line)
    except DamagedSourceError:
        # If some lines were read, the main pass raises the error again after the sound rows.
        if not lines:
            raise
    return lines


def _find_layout(head: list[str], delimiters: str, options: ReadOptions) -> _Layout:
    """Choose the delimiter and the row that together give the most convincing header."""
    candidates = []
    for delimiter in delimiters:
        reader = csv.reader(head, delimiter=delimiter, skipinitialspace=True)
        first_line = 0
        for cells in islice(reader, HEADER_SEARCH_ROWS):
            is_spaced = head[first_line].count(f"{delimiter} ") >= len(cells) - 1 > 0
            if not is_spaced:
                cells = next(csv.reader(head[first_line : reader.line_num], delimiter=delimiter))
            layout = _Layout(
                delimiter=delimiter,
                is_spaced=is_spaced,
                header=cells,
                last_header_line=reader.line_num,
            )
            candidates.append((header_rank(cells, first_line, options), layout))
            first_line = reader.line_num
    return max(candidates, key=lambda candidate: candidate[0])[1]


def _headerless_layout(head: list[str], delimiters: str) -> _Layout:
    """Choose the delimiter that cuts the most rows into the same number of cells."""

    def usual_width(delimiter: str) -> tuple[int, int]:
        rows = islice(csv.reader(head, delimiter=delimiter), HEADER_SEARCH_ROWS)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(widths.items(), key=lambda item: item[1], default=(1, 0))

    delimiter = max(delimiters, key=lambda delimiter: usual_width(delimiter)[1])
    header = [f"column {number + 1}" for number in range(usual_width(delimiter)[0])]
    return _Layout(delimiter=delimiter, is_spaced=False, header=header, last_header_line=0)


def _rows(file: SourceFile, layout: _Layout, options: ReadOptions) -> Iterator[Row | Rejected]:
    limit = max_record_chars(options)
    names = column_names(layout.header)
    with open_text(file, options.encoding) as text:
        body = islice(lines_of(text, limit), layout.last_header_line, None)
        broken: _Parsed | None = None
        for row in _parse(_Lines(body, layout.last_header_line, limit), layout):
            if not row.fault and is_filler(row.cells, layout.header):
                continue
            fits = not row.fault and _fits(row.cells, layout.header)
            if broken:
                # The lines after a broken row are taken for the rest of its cell. They are rejected
                # along with it, up to the next real row.
                if not fits or _is_prose(row.cells, layout):
                    broken.last_line = row.last_line
                    continue
                yield broken.rejected(broken.fault)
                broken = None
            if fits:
                yield Row(f"line {row.first_line}", dict(zip(names, row.cells, strict=False)))
            elif row.fault:
                broken = row
            else:
                yield row.rejected(
                    f"the row has {len(row.cells)} cell(s) and the header has {len(names)}. "
                    f"Add the missing cells, or quote the ones that hold {layout.delimiter!r}."
                )
        if broken:
            yield broken.rejected(broken.fault)


def _fits(cells: list[str], header: list[str]) -> bool:
    """Tell whether a row is as wide as the header, ignoring trailing delimiters on either."""
    surplus = cells[len(header) :] or header[len(cells) :]
    return not surplus or not "".join(surplus).strip()


def _is_prose(cells: list[str], layout: _Layout) -> bool:
    """Tell whether a row is really a sentence that happens to have the right number of commas.

    In a sentence, the commas are followed by spaces.
    """
    n_spaced = sum(cell.startswith(" ") for cell in cells[1:])
    return not layout.is_spaced and 2 * n_spaced > len(cells) - 1


@dataclass(slots=True)
class _Parsed:
    first_line: int
    last_line: int
    cells: list[str]
    fault: str = ""

    def rejected(self, reason: str) -> Rejected:
        if self.last_line > self.first_line:
            reason += f" It runs to line {self.last_line}."
        return Rejected(f"line {self.first_line}", reason)


class _RowTooLong(Exception):
    pass


class _Lines:
    """Feeds lines to csv.reader, and can feed again those that an unclosed quote swallowed."""

    def __init__(self, lines: Iterator[str | Oversize], number: int, limit: int) -> None:
        self.number = number
        self.of_row: list[str | Oversize] = []
        self._lines = lines
        self._taken_back: deque[str | Oversize] = deque()
        self._limit = limit
        self._chars = 0

    def __iter__(self) -> Self:
        return self

    def __next__(self) -> str:
        line = self._taken_back.popleft() if self._taken_back else next(self._lines)
        self.number += 1
        self.of_row.append(line)
        if isinstance(line, Oversize):
            raise _RowTooLong(too_long("row", self._chars + line.chars, self._limit))
        self._chars += len(line)
        if self._chars > self._limit:
            raise _RowTooLong(f"a quote is left open, or {too_long('row', None, self._limit)}")
        return line

    def start_row(self) -> None:
        self.of_row.clear()
        self._chars = 0

    def keep_only_first(self) -> None:
        self._taken_back.extendleft(reversed(self.of_row[1:]))
        self.number -= len(self.of_row) - 1


def _parse(lines: _Lines, layout: _Layout) -> Iterator[_Parsed]:
    reader = csv.reader(
        lines, delimiter=layout.delimiter, skipinitialspace=layout.is_spaced, strict=True
    )
    while True:
        lines.start_row()
        first_line = lines.number + 1
        cells, fault = [], ""
        try:
            cells = next(reader)
        except StopIteration:
            return
        except (csv.Error, _RowTooLong) as error:
            lines.keep_only_first()
            cells = _unquoted_cells(lines.of_row[0], layout)
            if not cells:
                fault = str(error) if isinstance(error, _RowTooLong) else _BAD_QUOTE
        yield _Parsed(first_line, lines.number, cells, fault)


def _unquoted_cells(line: str | Oversize, layout: _Layout) -> list[str]:
    """Split a TSV line at its tabs and ignore any quotes. Return [] if it doesn't fit the header.

    Many programs never quote the cells of a TSV file, so a quote there may simply be the first
    character of the text.
    """
    if layout.delimiter != "\t" or isinstance(line, Oversize):
        return []
    cells = line.rstrip("\r\n").split("\t")
    return cells if len(cells) == len(layout.header) else []
