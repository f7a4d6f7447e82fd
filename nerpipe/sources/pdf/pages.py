"""The lines of each page, with their places, as pdfminer finds them."""

import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median

from pdfminer.high_level import extract_pages
from pdfminer.layout import LAParams, LTChar, LTContainer, LTImage, LTItem, LTPage, LTTextLine

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_LEADERS = re.compile(r"(?:\. ?){5,}")  # These are the rows of dots in a table of contents.
_UNNAMED_GLYPH = "(cid:"
_LEAST_PAGE_CHARS = 100


@dataclass(frozen=True, kw_only=True)
class Line:
    """One line of text. Its position is measured in points from the page's top left corner."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    size: float


@dataclass(frozen=True, kw_only=True)
class Page:
    lines: list[Line]
    height: float
    is_unreadable: bool
    """True if the page is a picture with hardly any text, or if its glyphs map to no letters."""


def read_pages(data: bytes) -> list[Page]:
    # A narrow margin keeps the lines of two columns apart. Their order is worked out later.
    layout = LAParams(char_margin=1.5, boxes_flow=None, all_texts=True)
    return list(map(_page, extract_pages(io.BytesIO(data), laparams=layout)))


def _page(page: LTPage) -> Page:
    items = list(_leaves(page))
    found = [item for item in items if isinstance(item, LTTextLine)]
    lines = list(filter(None, (_line(item, page.height) for item in found)))
    n_chars = sum(len(line.text) for line in lines)
    pictured = sum(item.width * item.height for item in items if isinstance(item, LTImage))
    is_scan = n_chars < _LEAST_PAGE_CHARS and pictured > page.width * page.height / 2
    n_unnamed = sum(item.get_text().count(_UNNAMED_GLYPH) for item in found)
    is_unreadable = is_scan or n_unnamed > n_chars or (bool(pictured) and not lines)
    return Page(lines=lines, height=page.height, is_unreadable=is_unreadable)


def _leaves(item: LTItem) -> Iterator[LTItem]:
    if isinstance(item, LTContainer) and not isinstance(item, LTTextLine):
        for child in item:
            yield from _leaves(child)
    else:
        yield item


def _line(line: LTTextLine, height: float) -> Line | None:
    """Convert one of pdfminer's lines, or return None if no text is left in it.

    Raised footnote numbers are left out. So are rotated letters, such as those of a stamp that runs
    across the page or along its edge.
    """
    glyphs = [part for part in line if isinstance(part, LTChar)]
    size = median(glyph.size for glyph in glyphs) if glyphs else 0
    pieces = []
    for part in line:
        text = part.get_text()
        if isinstance(part, LTChar):
            is_mark = text.isdigit() and part.size < 0.8 * size and part.y0 > line.y0 + 0.25 * size
            is_turned = abs(part.matrix[1]) > abs(part.matrix[0]) / 2
            if is_mark or is_turned or text.startswith(_UNNAMED_GLYPH):
                continue
        pieces.append(text)
    text = " ".join(_LEADERS.sub(" ", "".join(pieces).translate(_LIGATURES)).split())
    if not text.strip(". "):
        return None
    top, bottom = height - line.y1, height - line.y0
    return Line(text=text, left=line.x0, right=line.x1, top=top, bottom=bottom, size=size)
