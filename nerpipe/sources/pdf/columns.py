"""The order in which a page's lines are read: down each column, and the columns from the left."""

from collections.abc import Callable
from dataclasses import replace

from nerpipe.sources.pdf.pages import Line


def columns_of(lines: list[Line]) -> list[list[Line]]:
    """Split a page's lines into columns, each of which is read from top to bottom.

    The page is cut at a gutter, which is a vertical gap that no line crosses. If there is none, the
    lines that span the columns, such as a title, cut the page into horizontal bands. Each band is
    then split in the same way.
    """
    rows = _split(lines, lambda line: (line.top + line.size / 4, line.bottom - line.size / 4))
    sides = _split(lines, _across)
    if _are_columns(sides):
        return [column for side in sides for column in columns_of(side)]
    bands = _bands(rows)
    if len(bands) <= 1:
        return [list(map(_joined, rows))]
    return [column for band in bands for column in columns_of(band)]


def _bands(rows: list[list[Line]]) -> list[list[Line]]:
    """Group rows into bands.

    A band is a run of rows that share a gutter, or the rows between two such runs.
    """
    bands: list[list[Line]] = []
    plain: list[Line] = []
    start = 0
    while start < len(rows):
        band, end = list(rows[start]), start + 1
        if len(_split(band, _across)) > 1:
            while end < len(rows) and _shares_gutter(band, rows[end]):
                band, end = band + rows[end], end + 1
        if not _are_columns(_split(band, _across)):
            plain += rows[start]
            start += 1
            continue
        while plain and _is_atop(plain[-1], band):  # One column may start higher than the other.
            band.append(plain.pop())
        bands, plain, start = [*bands, plain, band], [], end
    return [band for band in [*bands, plain] if band]


def _are_columns(sides: list[list[Line]]) -> bool:
    """Tell whether at least two of the groups are real columns.

    The wide spaces in justified lines may also line up like a gutter, but they separate only single
    words.
    """

    def is_column(lines: list[Line]) -> bool:
        is_flush = max(line.left for line in lines) - min(line.left for line in lines) < 1
        n_wordy = sum(len(line.text.split()) > 2 for line in lines)
        return len(lines) > 1 and (is_flush or n_wordy > 1)

    return sum(map(is_column, sides)) > 1


def _joined(row: list[Line]) -> Line:
    row = sorted(row, key=_across)
    text, size = " ".join(line.text for line in row), max(row, key=lambda line: len(line.text)).size
    return replace(row[0], text=text, right=row[-1].right, size=size)


def _shares_gutter(band: list[Line], row: list[Line]) -> bool:
    return len(_split(band + row, _across)) > 1


def _is_atop(line: Line, band: list[Line]) -> bool:
    is_near = min(other.top for other in band) - line.bottom < line.size
    return is_near and _shares_gutter(band, [line])


def _across(line: Line) -> tuple[float, float]:
    return line.left, line.right


def _split(lines: list[Line], extent: Callable[[Line], tuple[float, float]]) -> list[list[Line]]:
    """Group the lines whose extents overlap, and return the groups in ascending order."""
    groups: list[list[Line]] = []
    reach = float("-inf")
    for line in sorted(lines, key=extent):
        start, end = extent(line)
        if start > reach:
            groups.append([])
        groups[-1].append(line)
        reach = max(reach, end)
    return groups
