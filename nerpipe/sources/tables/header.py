"""Finding the header among a table's first rows, below any titles and notes."""

import re
from collections.abc import Sequence

from nerpipe.sources.records import ReadOptions
from nerpipe.sources.tables.columns import NoTextColumnError, find_columns, missing_column

HEADER_SEARCH_ROWS = 100
_MAX_NAME_CHARS, _MAX_NAME_WORDS = 500, 10
_NUMBERED = re.compile(r"column ?\d+", re.IGNORECASE)


def header_rank(cells: Sequence[str], index: int, options: ReadOptions) -> tuple[int, ...]:
    """Of a table's first rows, the one with the highest rank is the header."""
    n_filled = sum(1 for cell in cells if cell.strip())
    if not n_filled or max(map(len, cells)) > _MAX_NAME_CHARS:
        return (-1, bool(n_filled), -index, n_filled)
    roles = find_columns(cells, options)
    # Among a row's data there may be the word "article", or "time".
    if len(roles) == 1 and _has_prose(cells) and not options.text_column:
        roles = {}
    if not roles:
        # The file will be refused: this only picks the names that the message lists.
        is_wordy = any(len(cell.split()) > 4 for cell in cells)
        return (0, not is_wordy, n_filled > 1, -index, n_filled)
    # One usual name may be a title ("Content") or a note ("Date:"); two are a header.
    evidence = 3 if len(roles) > 1 else 2 if "text" in roles else 1
    return (evidence, -index, len(cells))


def is_header(table: str, cells: Sequence[str], options: ReadOptions) -> bool:
    """For the row of the highest rank. False if the table has none and the user counts its columns.

    Raises NoTextColumnError if no column can be told to hold the text.
    """
    roles = find_columns(cells, options)
    is_data = _has_prose(cells) and len(roles) < 2
    if "text" in roles and (options.text_column or not is_data):
        return True
    if _NUMBERED.fullmatch(options.text_column or ""):
        return bool(roles) and not is_data  # A header may have a blank cell.
    if not is_data:
        raise missing_column(table, "text", column_names(cells), options)
    longest = 1 + max(range(len(cells)), key=lambda index: len(cells[index]))
    raise NoTextColumnError(
        f"{table}: it seems to have no header row. Add one, or name its columns by number, as in "
        f'--text-column "column {longest}".'
    )


def _has_prose(cells: Sequence[str]) -> bool:
    return any(len(cell.split()) > _MAX_NAME_WORDS for cell in cells)


def column_names(header: Sequence[str]) -> list[str]:
    """A distinct name for every column, so that none overwrites another."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)


def is_filler(cells: Sequence[str], header: Sequence[str]) -> bool:
    """A blank row, or the header again where two files were joined."""
    if not any(cell and not cell.isspace() for cell in cells):
        return True
    return cells[1:] == header[1:] and cells[0].lstrip('\ufeff"').rstrip('"') == header[0]
