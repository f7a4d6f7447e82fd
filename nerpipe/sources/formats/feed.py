"""Read RSS and Atom files. Each entry is a document, with the text that the feed itself holds."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from nerpipe.errors import SourceError
from nerpipe.sources.compression import damaged
from nerpipe.sources.decoding import markup_encoding, open_text
from nerpipe.sources.extras import require_extra
from nerpipe.sources.limits import max_record_chars, too_long
from nerpipe.sources.records import Item, Notice, Parsed, ReadOptions, Record, SourceFile
from nerpipe.sources.tables.dates import DateColumn
from nerpipe.sources.web.batches import Unparsed, defer_html
from nerpipe.sources.web.fragments import fragment_text
from nerpipe.sources.web.markup import has_tag, is_page, unescaped
from nerpipe.sources.web.teasers import Teasers
from nerpipe.sources.web.urls import is_site_root, is_web_url

_ATOM_PREFIX = re.compile(
    r"""xmlns:([\w.-]+)\s*=\s*["']http://(?:www.w3.org/2005/Atom|purl.org/rss/1.0/)["']"""
)
_TEXT_TAG = re.compile(r"(</?([\w.-]+):)(description|summary|subtitle|title|full-?text)\b")
_BARE_AMPERSAND = re.compile(r"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
_FOOTER_CHARS = 150
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
_THROUGH_LAST_ENTRY = re.compile(r".*</(?:\w+:)?(?:item|entry)\s*>", re.DOTALL)


def read_feed(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    require_extra("web", file.name)
    limit = max_record_chars(options)
    with open_text(file, markup_encoding(file, options.encoding)) as text:
        feed = text.read(limit + 1).strip()
    if len(feed) > limit:
        raise SourceError(f"{file.name}: {too_long('feed', None, limit)}")

    # feedparser forgives broken XML, so it would pass off half an entry as a whole one. A feed that
    # is cut off is therefore parsed only up to its last whole entry.
    sound = _THROUGH_LAST_ENTRY.match(feed)
    is_whole = _FEED_END.search(feed, sound.end() if sound else 0) is not None
    if is_whole or sound:
        entries = _entries(feed if is_whole or not sound else sound[0])
        yield from defer_html(_records(entries, file.name, options), file.name, options.date_order)
    if not is_whole:
        raise damaged(file.name, "the feed is cut off")


def _entries(feed: str) -> list[Any]:
    import feedparser

    # feedparser lets an extension's tag replace the entry's own text, as with <media:description>,
    # which is a photo's caption. Such tags are renamed to prevent that.
    own = set(_ATOM_PREFIX.findall(feed))
    feed = _TEXT_TAG.sub(
        lambda tag: tag[0] if tag[2] in own else f"{tag[1]}other{tag[3].replace('-', '')}", feed
    )
    feed = _BARE_AMPERSAND.sub(lambda found: found[1] or "&amp;", feed)  # As in "AT&T".
    # Pass a stream, because feedparser might take a string for a URL and fetch it.
    return feedparser.parse(
        io.BytesIO(feed.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        resolve_relative_uris=False,
        sanitize_html=False,
    ).entries


def _records(entries: list[Any], name: str, options: ReadOptions) -> Iterator[Parsed | Unparsed]:
    dates = DateColumn(name, options.date_order, lambda: map(_date_of, entries))
    teasers, n_headlines = Teasers(name), 0
    for number, entry in enumerate(entries, 1):
        bodies = [body for body in entry.get("content", []) if _plain(body).strip()]
        body = max(bodies, key=lambda body: len(body.value), default=entry.get("summary_detail"))
        title = _plain(entry.get("title_detail")) or _as_prose(_of_extension(entry, "title"))
        text, is_html = (body.value, "html" in body.type) if body else ("", False)
        if whole := _of_extension(entry, "fulltext") or entry.get("fulltext"):
            text, is_html = max(text, whole, key=len), True
        elif not _plain(body).strip():
            text, is_html = _of_extension(entry, "description", "summary", "subtitle"), True
        if not text and title:
            text, is_html, n_headlines = title, False, n_headlines + 1
        position, text = f"entry {number}", _without_footer(text, entry.get("link", ""), title)
        record = Record(
            position=position,
            text=teasers.without_marker(text, position, is_feed=True),
            title=title or None,
            id=entry.get("id") or None,
        )
        meta = {
            "author": entry.get("author"),
            "outlet": entry.get("source", {}).get("title"),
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

        if is_html and has_tag(record.text):
            yield Unparsed(record, is_page=is_page(record.text))
        else:
            record.text = _as_prose(record.text) if is_html else record.text
            yield record
    yield from dates.notices()
    yield from teasers.notices()
    if n_headlines:
        yield Notice(f"{name}: {n_headlines:,} entries have no text, so their headlines were read.")


def _without_footer(html: str, link: str, title: str) -> str:
    """Remove a short last paragraph that links to the entry itself.

    A common example is "The post … appeared first on …".
    """
    body, opening, last = html.rpartition("<p")
    if not (link and opening and "</p>" in body and f'href="{link.partition("?")[0]}' in last):
        return html
    return body if len(fragment_text(opening + last)) < len(title) + _FOOTER_CHARS else html


def _of_extension(entry: Any, *names: str) -> str:
    """Return the longest of the named fields that the feed's extensions give for this entry.

    A video's description is one such field.
    """
    endings = tuple(f"other{name}" for name in names)
    texts = [text for key, text in entry.items() if key.endswith(endings) and isinstance(text, str)]
    return max(texts, key=len, default="").strip()


def _date_of(entry: Any) -> str:
    # `dict.get` bypasses the entry's own `get`, which warns and returns `published` if `updated` is
    # missing.
    return dict.get(entry, "published") or dict.get(entry, "updated") or ""


def _plain(construct: Any) -> str:
    if not construct:
        return ""
    return _as_prose(construct.value) if "html" in construct.type else construct.value


def _as_prose(value: str) -> str:
    """Convert a value that may or may not be HTML to plain text.

    RSS doesn't say whether a description is HTML, so plain text such as `x < y` must survive.
    """
    value = value if has_tag(value) else unescaped(value)
    return fragment_text(value) if has_tag(value) else value
