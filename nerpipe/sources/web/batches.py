"""Gathering HTML into batches, so that workers share the cost of parsing it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from nerpipe.errors import DamagedSourceError
from nerpipe.sources.extras import require_extra
from nerpipe.sources.records import Deferred, Item, Parsed, Record
from nerpipe.sources.web.article import parse_page
from nerpipe.sources.web.fragments import fragment_text
from nerpipe.sources.web.markup import is_fragment, is_page, unescaped, without_cut_tag

BATCH_CHARS = 1_000_000
_ITEM_OVERHEAD_CHARS = 200


@dataclass(frozen=True, slots=True)
class Unparsed:
    """A record whose text is still HTML: a whole page, or just an article's body."""

    record: Record
    is_page: bool


def markup_in(record: Record) -> Record | Unparsed:
    """Wrap the record in Unparsed if its text is HTML or escaped HTML, and otherwise return it.

    In both cases the text loses any half tag at its end. Character references are decoded unless
    the text is already HTML.
    """
    if "<" in record.text:
        record.text = without_cut_tag(record.text)
        if found := _as_markup(record):
            return found
    if "&" in record.text and (plain := unescaped(record.text)) != record.text:
        record.text = without_cut_tag(plain)
        return _as_markup(record) or record
    return record


def _as_markup(record: Record) -> Unparsed | None:
    if is_page(record.text):
        return Unparsed(record, is_page=True)
    return Unparsed(record, is_page=False) if is_fragment(record.text) else None


def defer_html(
    items: Iterable[Parsed | Unparsed], file_name: str, date_order: str | None
) -> Iterator[Item]:
    """Gather the items that hold HTML into batches for workers to parse.

    Once a batch has begun, other items join it too, so that the file's order is kept.
    """
    batch: list[Parsed | Unparsed] = []
    size = 0
    has_pages = False
    try:
        for item in items:
            if not batch and not isinstance(item, Unparsed):
                yield item
                continue
            if isinstance(item, Unparsed) and item.is_page and not has_pages:
                require_extra("web", file_name)
                has_pages = True
            batch.append(item)
            size += _size_of(item)
            if size >= BATCH_CHARS:
                yield Deferred(partial(_parse, batch, date_order), size)
                batch, size = [], 0
    except DamagedSourceError:
        if batch:
            yield Deferred(partial(_parse, batch, date_order), size)
        raise
    if batch:
        yield Deferred(partial(_parse, batch, date_order), size)


def _size_of(item: Parsed | Unparsed) -> int:
    record = item.record if isinstance(item, Unparsed) else item
    if not isinstance(record, Record):
        return _ITEM_OVERHEAD_CHARS
    return _ITEM_OVERHEAD_CHARS + len(record.text) + sum(map(len, record.meta.values()))


def _parse(batch: list[Parsed | Unparsed], date_order: str | None) -> Iterator[Parsed]:
    for item in batch:
        if not isinstance(item, Unparsed):
            yield item
        elif item.is_page:
            yield from parse_page(item.record, date_order)
        else:
            yield replace(item.record, text=unescaped(fragment_text(item.record.text)))
