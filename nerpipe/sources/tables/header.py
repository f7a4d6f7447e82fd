"""Finding the header among a table's first rows, below any titles and notes."""

from collections.abc import Sequence

from nerpipe.sources.records import ReadOptions
from nerpipe.sources.tables.columns import find_columns

HEADER_SEARCH_ROWS = 100
_MAX_NAME_CHARS = 500


def header_rank(cells: Sequence[str], index: int, options: ReadOptions) -> tuple[int, ...]:
    """Of a table's first rows, the one with the highest rank is the header."""
    n_filled = sum(1 for cell in cells if cell.strip())
    if not n_filled or max(map(len, cells)) > _MAX_NAME_CHARS:
        return (-1, -index)
    roles = find_columns(cells, options)
    if not roles:
        # The file will be refused: this only picks the names that the message lists.
        is_wordy = any(len(cell.split()) > 4 for cell in cells)
        return (0, not is_wordy, n_filled > 1, -index, n_filled)
    # One usual name may be a title ("Content") or a note ("Date:"); two are a header.
    evidence = 3 if len(roles) > 1 else 2 if "text" in roles else 1
    return (evidence, -index, len(cells))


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
