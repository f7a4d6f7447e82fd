"""RSS and Atom files: a document for each entry, from the text that the file itself holds."""

import html
import io
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from nerpipe.errors import SourceError
from nerpipe.sources.compression import damaged
from nerpipe.sources.decoding import open_text, read_head
from nerpipe.sources.extras import require_extra
from nerpipe.sources.limits import max_record_chars, too_long
from nerpipe.sources.records import Item, Parsed, ReadOptions, Record, SourceFile
from nerpipe.sources.tables.dates import DateColumn
from nerpipe.sources.web.article import fragment_text
from nerpipe.sources.web.batches import Unparsed, defer_html
from nerpipe.sources.web.charset import declared_encoding
from nerpipe.sources.web.markup import has_tag, is_page
from nerpipe.sources.web.urls import is_site_root, is_web_url

_ENTITY = re.compile(r"&#?\w+;")
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
_THROUGH_LAST_ENTRY = re.compile(r".*</(?:\w+:)?(?:item|entry)\s*>", re.DOTALL)


def read_feed(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    require_extra("web", file.name)
    limit = max_record_chars(options)
    with open_text(file, options.encoding or declared_encoding(read_head(file))) as text:
        feed = text.read(limit + 1).strip()
    if len(feed) > limit:
        raise SourceError(f"{file.name}: {too_long('feed', None, limit)}")

    # feedparser forgives broken XML, so it would pass half an entry off as a whole one.
    sound = _THROUGH_LAST_ENTRY.match(feed)
    is_whole = _FEED_END.search(feed, sound.end() if sound else 0) is not None
    if is_whole or sound:
        entries = _entries(feed if is_whole or not sound else sound[0])
        yield from defer_html(_records(entries, file.name, options), file.name)
    if not is_whole:
        raise damaged(file.name, "the feed is cut off")


def _entries(feed: str) -> list[Any]:
    import feedparser

    # Given a string, feedparser might take it for a URL and fetch it.
    return feedparser.parse(
        io.BytesIO(feed.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        resolve_relative_uris=False,
        sanitize_html=False,
    ).entries


def _records(entries: list[Any], name: str, options: ReadOptions) -> Iterator[Parsed | Unparsed]:
    dates = DateColumn(name, options.date_order, lambda: map(_date_of, entries))
    for number, entry in enumerate(entries, 1):
        bodies = [body for body in entry.get("content", []) if body.value.strip()]
        body = max(bodies, key=lambda body: len(body.value), default=entry.get("summary_detail"))
        record = Record(
            position=f"entry {number}",
            text=body.value if body else "",
            title=_plain(entry.get("title_detail")) or None,
            id=entry.get("id") or None,
        )
        meta = {
            "author": entry.get("author"),
            "categories": ", ".join(tag.term for tag in entry.get("tags", []) if tag.term),
            "summary": bodies and _plain(entry.get("summary_detail")),
        }
        link = entry.get("link", "")
        if is_web_url(link) and not is_site_root(link):
            record.url = link
        else:
            meta["link"] = link
        if date := _date_of(entry):
            record.published = dates.read(date, record.position)
            meta["date"] = None if record.published else date
        if updated := dict.get(entry, "updated_parsed"):
            record.revised = datetime(*updated[:5]) + timedelta(seconds=updated[5])
        record.meta = {key: value for key, value in meta.items() if value}

        if body and "html" in body.type and has_tag(record.text):
            yield Unparsed(record, is_page=is_page(record.text))
        else:
            record.text = _plain(body)
            yield record
    yield from dates.notices()


def _date_of(entry: Any) -> str:
    # An entry's own `get` warns, and answers for `updated` with `published`.
    return dict.get(entry, "published") or dict.get(entry, "updated") or ""


def _plain(construct: Any) -> str:
    """RSS doesn't say whether a description is HTML, so `x < y` must survive."""
    if not construct:
        return ""
    if "html" not in construct.type:
        return construct.value
    if has_tag(construct.value):
        return fragment_text(construct.value)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), construct.value)
