"""Download all the rows of a panel as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from urllib.parse import quote

from starlette.responses import StreamingResponse

from nerpipe.explorer.database import Edition
from nerpipe.glossary.cells import csv_cell
from nerpipe.pages.panels import Page
from nerpipe.pages.questions import Row, limited

_FOR_DRAWING = {"places", "other_places", "mentions", "undo"}


def as_csv(page: Page, corpus: str, edition: Edition) -> StreamingResponse:
    """Stream the rows of a page that has exactly one panel."""
    [panel] = page.panels
    if panel.query:
        batches = edition.batches(limited(panel.query, None))
        # Fetch the first batch before the response starts, so that a failed query can still be
        # reported.
        first = next(batches)
        names, chunks = first.schema.names, (one.to_pylist() for one in chain([first], batches))
    else:
        names, chunks = (
            [column.key for column in panel.columns],
            (rows for rows in [panel.rows or []]),
        )
    name = "-".join(re.findall(r"\w+", f"{corpus} {page.title}".lower()))[:100]
    return StreamingResponse(
        _lines([one for one in names if one not in _FOR_DRAWING], chunks),
        media_type="text/csv",
        headers={"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}.csv"},
    )


def _lines(names: list[str], chunks: Iterable[list[Row]]) -> Iterator[str]:
    yield "\ufeff" + ",".join(names) + "\r\n"  # Without the byte-order mark, Excel misreads UTF-8.
    for rows in chunks:
        text = io.StringIO()
        csv.writer(text).writerows([csv_cell(row[name]) for name in names] for row in rows)
        yield text.getvalue()
