"""Read every sheet of an Excel workbook that has a text column."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice, zip_longest
from typing import Any, BinaryIO

from nerpipe.errors import NerpipeError, SourceError
from nerpipe.sources import limits
from nerpipe.sources.compression import damaged
from nerpipe.sources.extras import require_extra
from nerpipe.sources.opening import open_seekable
from nerpipe.sources.records import Item, Notice, ReadOptions, SourceFile
from nerpipe.sources.tables.cells import as_string
from nerpipe.sources.tables.columns import NoTextColumnError
from nerpipe.sources.tables.header import (
    HEADER_SEARCH_ROWS,
    column_names,
    header_rank,
    is_filler,
    is_header,
)
from nerpipe.sources.tables.rows import Row, read_table
from nerpipe.sources.xml_root import entities_refused

_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f])_")


def read_xlsx(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    require_extra("xlsx", file.name)
    with open_seekable(file) as stream, closing(_load(stream, file.name)) as workbook:
        refusals = []
        sheets = [sheet for sheet in workbook.worksheets if _has_cells(sheet, file.name)]
        for sheet in sheets:
            try:
                yield from _read_sheet(sheet, file.name, options)
            except NoTextColumnError as error:
                refusals.append(error)
        if refusals and len(refusals) == len(sheets):
            raise refusals[0]
        yield from (Notice(f"{error} This sheet was left out.") for error in refusals)


def _load(stream: BinaryIO, name: str) -> Any:
    import openpyxl

    expansion = limits.Expansion(name, stored=stream.seek(0, io.SEEK_END))
    with _workbook_errors(name), warnings.catch_warnings():
        # openpyxl warns about styles and extensions, which aren't read.
        warnings.simplefilter("ignore")
        for part in zipfile.ZipFile(stream).infolist():
            expansion.add_unpacked(part.file_size)
            is_streamed = "worksheets/" in part.filename or not part.filename.endswith(".xml")
            if not is_streamed and part.file_size > limits.MAX_SHARED_STRINGS_BYTES:
                raise SourceError(
                    f"{name}: its text takes {part.file_size:,} bytes; the limit is "
                    f"{limits.MAX_SHARED_STRINGS_BYTES:,}. Save it as CSV."
                )
        return openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)


def _has_cells(sheet: Any, name: str) -> bool:
    return any(any(cells) for cells in _cells(sheet, name))


def _read_sheet(sheet: Any, name: str, options: ReadOptions) -> Iterator[Item]:
    filled = ((index, cells) for index, cells in enumerate(_cells(sheet, name)) if any(cells))
    header_index, header = max(
        islice(filled, HEADER_SEARCH_ROWS), key=lambda row: header_rank(row[1], row[0], options)
    )
    if not is_header(f'{name}, sheet "{sheet.title}"', header, options):
        header_index, header = -1, column_names([""] * len(header))
    return read_table(name, partial(_rows, sheet, name, header_index, header), options)


def _rows(sheet: Any, name: str, header_index: int, header: list[str]) -> Iterator[Row]:
    names = column_names(header)
    for number, cells in islice(enumerate(_cells(sheet, name), 1), header_index + 1, None):
        if is_filler(cells, header):
            continue
        if len(cells) > len(names):
            names = column_names(header + [""] * (len(cells) - len(header)))
        yield Row(f'sheet "{sheet.title}", row {number}', dict(zip_longest(names, cells)))


def _cells(sheet: Any, name: str) -> Iterator[list[str]]:
    # Some programs store a wrong size for the sheet, which would cut it short.
    sheet.reset_dimensions()
    with _workbook_errors(name):
        for values in sheet.iter_rows(values_only=True):
            yield [_unescape(as_string(value)) for value in values]


def _unescape(cell: str) -> str:
    """Excel writes control characters, such as a carriage return, as `_x000D_`."""
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), cell)


@contextmanager
def _workbook_errors(name: str) -> Iterator[None]:
    """Turn any error into a SourceError. openpyxl passes on whatever its parsers raise."""
    from defusedxml import DefusedXmlException

    try:
        yield
    except NerpipeError:
        raise
    except Exception as error:
        if any(isinstance(cause, DefusedXmlException) for cause in (error, error.__cause__)):
            raise entities_refused(name) from error
        fault = f"the workbook is cut off, corrupt or locked by a password ({error})"
        raise damaged(name, fault) from error
