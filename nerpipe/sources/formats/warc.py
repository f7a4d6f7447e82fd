"""Web crawls: the HTML pages of a WARC file, and the plain texts of a WET file."""

import codecs
import io
from collections.abc import Iterator
from typing import Any

from nerpipe.errors import SourceError
from nerpipe.sources import limits
from nerpipe.sources.compression import damaged
from nerpipe.sources.decoding import declared_in_header, declared_in_markup, marked_encoding
from nerpipe.sources.extras import require_extra
from nerpipe.sources.records import Item, Parsed, ReadOptions, Record, Rejected, Skipped, SourceFile
from nerpipe.sources.streams import CHUNK_BYTES
from nerpipe.sources.tables.dates import utc_moment
from nerpipe.sources.web.article import oversize_page
from nerpipe.sources.web.batches import Unparsed, defer_html
from nerpipe.sources.web.urls import is_web_url

_CAPTURES = ("response", "resource", "conversion")


def read_warc(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    require_extra("web", file.name)
    return defer_html(_captures(file, options), file.name, options.date_order)


def _captures(file: SourceFile, options: ReadOptions) -> Iterator[Parsed | Unparsed]:
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed
    from warcio.statusandheaders import StatusAndHeadersParserException

    with file.open() as stream:
        entries = WARCIterator(stream)
        number = 0
        try:
            for number, entry in enumerate(entries, 1):
                # Requests and the crawler's own notes don't count as records.
                is_capture = entry.rec_type in _CAPTURES
                item = _read(entry, f"record {number}", options) if is_capture else None
                if not _is_complete(entry):
                    raise _cut_off(file, number)
                if item:
                    yield item
        # warcio raises AttributeError for headers that end before the address.
        except (ArchiveLoadFailed, StatusAndHeadersParserException, AttributeError) as error:
            raise _cut_off(file, number + 1) from error
        if entries.err_count or entries.offset < stream.tell():
            raise _cut_off(file, number + 1)


def _read(entry: Any, position: str, options: ReadOptions) -> Parsed | Unparsed:
    http = entry.http_headers
    content_type = (http.get_header("Content-Type") if http else entry.content_type) or ""
    is_html = "html" in content_type.lower()
    if http and http.get_statuscode() != "200":
        return Skipped("failed request")
    if not is_html and entry.rec_type != "conversion":
        return Skipped("not a web page")

    body = _body_of(entry)
    if len(body) > limits.MAX_PAGE_CHARS:
        return oversize_page(position)
    headers = entry.rec_headers
    declared: str | None = "utf-8"
    if is_html:
        declared = declared_in_header(content_type) or declared_in_markup(body[: 1 << 16])
    encoding = marked_encoding(body) or declared or options.encoding or "utf-8"
    truncated = headers.get_header("WARC-Truncated")
    try:
        # A crawler may cut a long page in the middle of a character.
        text = codecs.getincrementaldecoder(encoding)().decode(body, final=not truncated)
        text = text.removeprefix("\ufeff")
    except (UnicodeError, LookupError) as error:
        if packing := _packing_of(entry):
            return Rejected(position, f"its {packing} data can't be unpacked, or isn't {encoding}.")
        return Rejected(
            position,
            f"the page isn't {encoding} text ({error}). "
            "For pages that declare no encoding, name one with --encoding.",
        )

    url = headers.get_header("WARC-Target-URI", "")
    crawled = headers.get_header("WARC-Date", "")
    meta = {"crawled": crawled, "truncated": truncated, "url": not is_web_url(url) and url}
    record = Record(
        position=position,
        text=text,
        url=url if is_web_url(url) else None,
        revised=utc_moment(crawled),
        meta={key: value for key, value in meta.items() if value},
    )
    return Unparsed(record, is_page=True) if is_html else record


def _body_of(entry: Any) -> bytes:
    """Return the entry's decompressed body, reading at most one byte past the size limit."""
    import urllib3
    from warcio.bufferedreaders import ChunkedDataReader

    most = limits.MAX_PAGE_CHARS + 1
    if not (packing := _packing_of(entry)):
        return entry.content_stream().read(most)
    is_chunked = entry.http_headers.get_header("Transfer-Encoding", "").lower() == "chunked"
    stored = (ChunkedDataReader(entry.raw_stream) if is_chunked else entry.raw_stream).read(most)
    try:
        headers = {"Content-Encoding": packing}
        return urllib3.HTTPResponse(io.BytesIO(stored), headers, preload_content=False).read(most)
    except urllib3.exceptions.DecodeError:
        return stored  # Some crawlers decompress the page but keep its Content-Encoding header.


def _packing_of(entry: Any) -> str:
    """Return the Content-Encoding if it is one that warcio can't decompress, and otherwise ""."""
    stated = entry.http_headers.get_header("Content-Encoding", "") if entry.http_headers else ""
    return stated.lower() if stated.lower() in ("br", "zstd") else ""


def _is_complete(entry: Any) -> bool:
    """Tell whether the entry has all the bytes that its header announces.

    warcio itself takes the end of a cut-off file for the end of a record.
    """
    if not entry.rec_headers.get_header("Content-Length", "").isdigit():
        return False
    while entry.raw_stream.read(CHUNK_BYTES):
        pass
    return entry.raw_stream.limit == 0


def _cut_off(file: SourceFile, number: int) -> SourceError:
    return damaged(file.name, f"the WARC data is cut off or corrupt at record {number}")
