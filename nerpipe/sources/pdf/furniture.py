"""Remove the "furniture" from a PDF's pages: running heads, running feet and page numbers."""

import re
from collections import defaultdict
from dataclasses import replace

from nerpipe.sources.pdf.pages import Line, Page

_EDGE_ROWS = 3
_MARGIN = 0.15
_PAGE_NUMBER = re.compile(
    r"\W*(?:(?i:page|p|seite|página|pagina|blz)\.? ?)?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:/|\w{2,3}) ?\d+)?\W*"
)
_SAME_PLACE_POINTS = 4


def without_furniture(pages: list[Page]) -> list[Page]:
    """Return the pages without their running heads, running feet and page numbers.

    A line is a running head or foot if a nearby page has the same words, apart from any numbers, at
    the same height.
    """
    edges = list(map(_edge_lines, pages))
    places = defaultdict(list)
    for number, lines in enumerate(edges):
        for line in lines:
            places[_wording(line), number].append(line.top)

    def is_furniture(line: Line, number: int) -> bool:
        # Heads change with the chapter, and may differ between left and right pages. So only the
        # two pages on either side are compared.
        nearby = (places.get((_wording(line), number + step), []) for step in (-2, -1, 1, 2))
        recurs = any(abs(top - line.top) < _SAME_PLACE_POINTS for tops in nearby for top in tops)
        return recurs or _PAGE_NUMBER.fullmatch(line.text) is not None

    tidy = []
    for number, (page, lines) in enumerate(zip(pages, edges, strict=True)):
        gone = {line for line in lines if is_furniture(line, number)}
        # Whatever shares a row with a removed line, such as a page number, is removed too, even if
        # it appears on only one page.
        gone |= {line for line in lines for one in gone if abs(line.top - one.top) < 2}
        tidy.append(replace(page, lines=[line for line in page.lines if line not in gone]))
    return tidy


def _edge_lines(page: Page) -> list[Line]:
    """Return the lines in the top and bottom margins that white space sets off from the rest."""
    downward = sorted(page.lines, key=lambda line: line.top)
    head = _apart(downward, [line.top for line in downward])
    foot = _apart(downward[::-1], [-line.top for line in downward[::-1]])
    return [line for line in head if line.bottom < _MARGIN * page.height] + [
        line for line in foot if line.top > (1 - _MARGIN) * page.height
    ]


def _apart(lines: list[Line], depths: list[float]) -> list[Line]:
    """Return the lines that come before the last wide gap among the first few rows."""
    end = n_rows = 0
    for index, line in enumerate(lines):
        step = depths[index + 1] - depths[index] if index + 1 < len(lines) else float("inf")
        n_rows += step > 2
        if step > 1.6 * line.size:
            end = index + 1
        if n_rows >= _EDGE_ROWS:
            break
    return lines[:end]


def _wording(line: Line) -> str:
    return re.sub(r"[\d\W]+", "", line.text.casefold())
