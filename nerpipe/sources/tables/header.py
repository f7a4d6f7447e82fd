"""Finding the header among a table's first rows, below any titles and notes."""

import re
from collections.abc import Sequence

from nerpipe.sources.records import ReadOptions
from nerpipe.sources.tables.columns import NoTextColumnError, find_columns, missing_column

HEADER_SEARCH_ROWS = 100
_MAX_NAME_CHARS, _MAX_NAME_WORDS = 500, 10
_NUMBERED = re.compile(r"column ?\d+", re.IGNORECASE)


def header_rank(cells: Sequence[str], index: int, options: ReadOptions) -> tuple[int, ...]:
    """Rank a row as a possible header. Of a table's first rows, the highest ranked is chosen."""
    n_filled = sum(1 for cell in cells if cell.strip())
    if not n_filled or max(map(len, cells)) > _MAX_NAME_CHARS:
        return (-1, bool(n_filled), -index, n_filled)
    roles = find_columns(cells, options)
    # A row of data may happen to have a cell such as "article" or "time", so one usual column name
    # beside prose doesn't count.
    if len(roles) == 1 and _has_prose(cells) and not options.text_column:
        roles = {}
    if not roles:
        # If a row with no usual name wins, the file is refused unless the user names its columns by
        # number. So this rank mainly picks the names that the error message lists.
        is_wordy = any(len(cell.split()) > 4 for cell in cells)
        return (0, not is_wordy, n_filled > 1, -index, n_filled)
    # One usual column name may be just a title ("Content") or a note ("Date:"). Two of them show
    # that the row is a header.
    evidence = 3 if len(roles) > 1 else 2 if "text" in roles else 1
    return (evidence, -index, len(cells))


def is_header(table: str, cells: Sequence[str], options: ReadOptions) -> bool:
    """Tell whether the row with the highest rank really is a header.

    Return False if the table has no header and the user names its columns by number. Raise
    NoTextColumnError if the text column can't be identified.
    """
    roles = find_columns(cells, options)
    is_data = _has_prose(cells) and len(roles) < 2
    if "text" in roles and (options.text_column or not is_data):
        return True
    if _NUMBERED.fullmatch(options.text_column or ""):
        # The table may still have a header, since a column with a blank name is numbered too.
        return bool(roles) and not is_data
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
    """Give every column a distinct name, so that none overwrites another."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip() or f"column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)


def is_filler(cells: Sequence[str], header: Sequence[str]) -> bool:
    """Tell whether a row is blank, or repeats the header as it does where two files were joined."""
    if not any(cell and not cell.isspace() for cell in cells):
        return True
    return cells[1:] == header[1:] and cells[0].lstrip('\ufeff"').rstrip('"') == header[0]
