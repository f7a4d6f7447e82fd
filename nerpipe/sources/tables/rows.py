"""Turn the rows of any table into records."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from nerpipe.sources.records import Item, Notice, ReadOptions, Record, Rejected
from nerpipe.sources.tables.cells import as_string, as_text, flatten
from nerpipe.sources.tables.columns import (
    Role,
    find_columns,
    full_text_columns,
    missing_column,
    named_columns,
    text_columns,
)
from nerpipe.sources.tables.dates import DateColumn, utc_moment
from nerpipe.sources.web.batches import Unparsed, defer_html, markup_in
from nerpipe.sources.web.fragments import plain_title
from nerpipe.sources.web.teasers import Teasers
from nerpipe.sources.web.urls import is_web_url

_SURVEYED_ROWS = 10_000
_RESULT_LISTS = ("articles", "results", "items", "data", "response.results", "response.docs")
_WIKI_PAGE_URL = re.compile(r"https?://([^/?]+)[^?]*\?curid=(\d+)")


class Row(NamedTuple):
    position: str
    cells: Mapping[str, object]


Rows = Callable[[], Iterator[Row | Rejected]]
"""A function that yields a table's rows, starting from the top each time that it is called."""


def read_table(name: str, rows: Rows, options: ReadOptions) -> Iterator[Item]:
    return defer_html(_Table(name, rows, options).read(), name, options.date_order)


class _Table:
    def __init__(self, name: str, rows: Rows, options: ReadOptions) -> None:
        self._name = name
        self._rows = lambda: self._unwrapped(rows())
        self._options = options
        # JSON objects each have their own keys, so columns are found for every set of names.
        self._columns_of = lru_cache(maxsize=256)(partial(find_columns, options=options))
        self._dates = DateColumn(name, options.date_order, self._all_dates)
        self._teasers = Teasers(name)
        self._stand_ins: Counter[str] = Counter()

    def read(self) -> Iterator[Record | Unparsed | Rejected | Notice]:
        yield from self._survey_columns()
        for row in self._rows():
            yield self._record(row) if isinstance(row, Row) else row
        yield from self._dates.notices()
        yield from self._teasers.notices()
        for column, count in self._stand_ins.items():
            yield Notice(f'{self._name}: {count:,} row(s) have no text, so "{column}" was read.')

    def _unwrapped(self, rows: Iterator[Row | Rejected]) -> Iterator[Row | Rejected]:
        """Replace each row that is a page of an API's results by the articles that it lists.

        Such a row has no text column of its own.
        """
        for row in rows:
            if isinstance(row, Rejected) or "text" in self._columns_of(tuple(row.cells)):
                yield row
                continue
            lists = [value for value in row.cells.values() if isinstance(value, list)]
            items = [flatten(item) for items in lists for item in items if isinstance(item, dict)]
            if any("text" in self._columns_of(tuple(cells)) for cells in items):
                yield from (Row(f"{row.position}, item {n}", c) for n, c in enumerate(items, 1))
            elif not any(row.cells.get(name) == [] for name in _RESULT_LISTS):
                yield row

    def _survey_columns(self) -> Iterator[Notice]:
        """Refuse a table that lacks the text or a named column, before any of it is yielded."""
        wanted: set[Role] = {"text", *named_columns(self._options)}
        names: dict[str, object] = {}
        for row in islice(self._rows(), _SURVEYED_ROWS):
            if isinstance(row, Row):
                names |= dict.fromkeys(row.cells)
                wanted -= self._columns_of(tuple(row.cells)).keys()
                if not wanted:
                    break
        if wanted and names:
            role: Role = "text" if "text" in wanted else min(wanted)
            raise missing_column(self._name, role, list(names), self._options)
        candidates = full_text_columns(names)
        if len(candidates) > 1 and not self._options.text_column:
            chosen = self._columns_of(tuple(names))["text"]
            others = ", ".join(f'"{name}"' for name in candidates if name != chosen)
            yield Notice(
                f'{self._name}: the text was read from "{chosen}", not {others}. '
                "To choose, use --text-column."
            )

    def _record(self, row: Row) -> Record | Unparsed | Rejected:
        columns = self._columns_of(tuple(row.cells))
        if "text" not in columns:
            keys = ", ".join(f'"{name[:60]}"' for name in islice(row.cells, 20)) or "none"
            return Rejected(row.position, f"it has no text field (its fields: {keys}). Add one.")
        column = columns["text"]
        try:
            text = as_text(row.cells[column])
        except ValueError as error:
            return Rejected(row.position, f'"{column}" is no text: {error}. Mend it.')
        if (not text or text.isspace()) and (other := self._next_best_text(row, columns)):
            column, text = other, as_text(row.cells[other])
            self._stand_ins[column] += 1
        text = self._teasers.without_marker(text, row.position)

        values = {
            name: string
            for name, value in row.cells.items()
            if name != column and (string := as_string(value)) and not string.isspace()
        }
        found = {role: values[name].strip() for role, name in columns.items() if name in values}
        title = plain_title(found.get("title", "")) or None
        record = Record(position=row.position, text=text, title=title, id=found.get("id"))
        if is_web_url(found.get("url", "")):
            record.url = found["url"]
            if page := _WIKI_PAGE_URL.match(record.url):
                record.page = f"{page[1].lower()}:{page[2]}"
        if "date" in found:
            record.published = self._dates.read(found["date"], row.position)
        if "revised" in found:
            record.revised = utc_moment(found["revised"])

        used = {"title": record.title, "id": record.id, "url": record.url, "date": record.published}
        for role, name in columns.items():
            if used.get(role):
                values.pop(name, None)
        record.meta = values
        return markup_in(record) if len(text) <= self._options.max_document_chars else record

    def _next_best_text(self, row: Row, columns: dict[Role, str]) -> str | None:
        """Find another column to read for a row whose text is empty.

        If the user named the text column, no other is used.
        """
        if self._options.text_column:
            return None
        for name in text_columns(row.cells.keys() - columns.values()):
            # A single word is more likely to be a code, such as an article's number, than a text.
            if isinstance(value := row.cells[name], str) and len(value.split(maxsplit=1)) > 1:
                return name
        return None

    def _all_dates(self) -> Iterator[str]:
        for row in self._rows():
            if isinstance(row, Row) and (name := self._columns_of(tuple(row.cells)).get("date")):
                yield as_string(row.cells[name])
