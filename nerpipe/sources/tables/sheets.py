"""Tables that people keep by hand, such as reviews and phrase lists, read whole into memory."""

import csv
import io
import warnings
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import islice

from nerpipe.errors import NerpipeError
from nerpipe.sources.decoding import open_text
from nerpipe.sources.opening import open_seekable, source_file
from nerpipe.sources.tables.cells import as_string
from nerpipe.sources.tables.header import HEADER_SEARCH_ROWS

Table = list[list[str]]
_DELIMITERS = ",;\t|"


def header_names(cells: Iterable[str]) -> list[str]:
    return [cell.strip('\ufeff"').strip().lower() for cell in cells]


def read_delimited(
    file: str, encoding: str | None, is_header: Callable[[list[str]], bool]
) -> Table:
    """Read a delimited file, and work out its delimiter.

    The delimiter that gives the widest header wins. If that doesn't decide it, the one that splits
    the most of the first rows wins.
    """
    with open_text(source_file(file), encoding) as stream:
        text = stream.read()
    csv.field_size_limit(2**31 - 1)

    def merit(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(text, ""), delimiter=delimiter, skipinitialspace=True)
        head = list(islice(rows, HEADER_SEARCH_ROWS))
        widths = [len(row) for row in head if is_header(row)]
        return max(widths, default=0), sum(len(row) > 1 for row in head)

    delimiter = max(_DELIMITERS, key=merit)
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


def read_worksheets(file: str) -> dict[str, Table]:
    """Read every sheet of a workbook.

    Each key names the file and the sheet, for use in messages.
    """
    import openpyxl

    with open_seekable(source_file(file)) as stream, warnings.catch_warnings():
        # openpyxl warns about styles and extensions, which aren't read.
        warnings.simplefilter("ignore")
        try:
            with closing(openpyxl.load_workbook(stream, read_only=True, data_only=True)) as book:
                tables = {}
                for sheet in book.worksheets:
                    sheet.reset_dimensions()  # Some programs store a wrong size for the sheet.
                    rows = [list(map(as_string, row)) for row in sheet.values]
                    tables[f'{file}, sheet "{sheet.title}"'] = rows
                return tables
        except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise.
            raise NerpipeError(
                f"{file}: the workbook is cut off, corrupt or locked by a password ({error}). "
                "Save it again as .xlsx or .csv."
            ) from error
