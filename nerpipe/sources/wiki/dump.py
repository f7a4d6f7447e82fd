"""Read a MediaWiki XML dump, leaving as much of the work as possible to workers."""

import codecs
import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources.compression import decompress
from nerpipe.sources.decoding import marked_encoding
from nerpipe.sources.limits import Expansion
from nerpipe.sources.records import Deferred, Item, Parsed, ReadOptions, SourceFile, Title
from nerpipe.sources.streams import counted
from nerpipe.sources.wiki.batches import cut_off_error, page_batches
from nerpipe.sources.wiki.multistream import TYPICAL_RATIO, StreamGroups
from nerpipe.sources.wiki.pages import parse_pages, parse_titles
from nerpipe.sources.wiki.site import Site, parse_site

_log = logging.getLogger(__name__)

MAX_HEADER_BYTES = 1_000_000
_CHUNK_BYTES = 256_000
_UNMARKED_UTF16 = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}?encoding=["']([\w.-]+)""")


def read_dump(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    """Yield Deferred batches of pages. XML names its own encoding, so no option applies."""
    encoding = _encoding(file)
    site = _site(file, encoding)
    if file.compression == "bz2" and encoding == "utf-8":
        with file.open_raw() as stream:
            groups = StreamGroups(_chunks(stream))
            for group in groups:
                parse = partial(_parse_streams, group, site, file.name)
                yield Deferred(parse, size=len(group) * TYPICAL_RATIO)
            rest = counted(decompress(groups.rest(), "bz2", file.name), file.count_unpacked)
            yield from _defer_pages(rest, site, file.name)
    else:
        with _open_as_utf8(file, encoding) as xml:
            yield from _defer_pages(xml, site, file.name)


def read_titles(file: SourceFile) -> Iterator[Title]:
    """Yield the titles and redirects of the main namespace, with a warning for each bad page."""
    encoding = _encoding(file)
    site = _site(file, encoding)
    with _open_as_utf8(file, encoding) as xml:
        for batch in page_batches(xml, file.name, ends_dump=True):
            for title in parse_titles(batch, site):
                if isinstance(title, Title):
                    yield title
                else:
                    _log.warning("%s, %s: %s", file.name, title.position, title.reason)


def _defer_pages(xml: Iterable[bytes], site: Site, file_name: str) -> Iterator[Deferred]:
    for batch in page_batches(xml, file_name, ends_dump=True):
        yield Deferred(partial(parse_pages, batch, site), size=len(batch))


def _parse_streams(group: bytes, site: Site, file_name: str) -> Iterator[Parsed]:
    expansion = Expansion(file_name, stored=len(group))
    xml = counted(decompress([group], "bz2", file_name), expansion.add_unpacked)
    for batch in page_batches(xml, file_name, ends_dump=False):
        yield from parse_pages(batch, site)


def _encoding(file: SourceFile) -> str:
    start = b""
    with file.open() as stream:
        for chunk in _chunks(stream):
            start += chunk[:1000]
            if b">" in start or len(start) >= 1000:
                break
    if marked := marked_encoding(start) or _UNMARKED_UTF16.get(start[:2]):
        return marked  # A byte-order mark ends up in the dump's header, where it does no harm.
    declared = _DECLARED_ENCODING.match(start)
    encoding = declared[1].decode() if declared else "utf-8"
    try:
        "".encode(encoding)
    except LookupError:
        raise SourceError(
            f"{file.name}: the XML declares an unknown encoding, {encoding}. Convert it to UTF-8."
        ) from None
    return codecs.lookup(encoding).name


def _site(file: SourceFile, encoding: str) -> Site:
    start = b""
    with _open_as_utf8(file, encoding) as xml:
        for chunk in xml:
            start += chunk[:MAX_HEADER_BYTES]
            if b"<page>" in start or len(start) >= MAX_HEADER_BYTES:
                break
        else:
            if b"<mediawiki" in start and b"</mediawiki>" not in start:
                raise cut_off_error(file.name)
    return parse_site(start.partition(b"<page>")[0], file.name)


@contextmanager
def _open_as_utf8(file: SourceFile, encoding: str) -> Iterator[Iterator[bytes]]:
    with file.open() as stream:
        chunks = _chunks(stream)
        yield chunks if encoding == "utf-8" else _transcode(chunks, encoding, file.name)


def _chunks(stream: BinaryIO) -> Iterator[bytes]:
    # Prefer read1(), because a buffered read() that meets damage loses the sound bytes that it had
    # gathered.
    read = getattr(stream, "read1", stream.read)
    return iter(partial(read, _CHUNK_BYTES), b"")


def _transcode(chunks: Iterator[bytes], encoding: str, file_name: str) -> Iterator[bytes]:
    try:
        yield from map(str.encode, codecs.iterdecode(chunks, encoding))
    except UnicodeError as error:
        raise DamagedSourceError(
            f"{file_name}: the dump is cut off, or is not {encoding} throughout ({error}). "
            "Download it again."
        ) from error
