"""What a reader is given and what it yields. Readers know nothing of storage or scheduling."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields
from datetime import date, datetime
from typing import BinaryIO, Literal


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    encoding: str | None = None
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    text_column: str | None = None
    title_column: str | None = None
    date_column: str | None = None
    id_column: str | None = None
    url_column: str | None = None
    max_document_chars: int = 50_000_000
    language: str = "en"
    """The corpus's language. It is set for the whole corpus, and is not an option of a source."""


OPTION_NAMES = [option.name for option in fields(ReadOptions) if option.name != "language"]


@dataclass(frozen=True, kw_only=True)
class SourceFile:
    """One file, or one member of an archive. `open` and `open_raw` may be called repeatedly."""

    name: str
    """The name that messages show, which is the path or a form like `archive.zip/member.csv`."""
    ending: str = ""
    """The ending that stands for the file's format, such as `.csv`. A URL need not end in it."""
    content_type: str = ""
    """The Content-Type header, if the file came from a web server."""
    compression: str | None
    """`gzip`, `bz2`, `xz`, `zstd` or None."""
    open: Callable[[], AbstractContextManager[BinaryIO]]
    """Opens the decompressed bytes. Reading them raises DamagedSourceError at a broken place."""
    open_raw: Callable[[], AbstractContextManager[BinaryIO]]
    """Opens the bytes as they are stored, without decompressing them."""
    count_unpacked: Callable[[int], None] = lambda size: None
    """A reader that decompresses the stored bytes itself reports the resulting size here.

    That size counts towards the limit that stops decompression bombs.
    """


@dataclass(slots=True, kw_only=True)
class Record:
    position: str
    """Where the record is in its file, such as `line 12` or `page "Orbit"`.

    It is empty if the whole file is one document.
    """
    text: str
    title: str | None = None
    url: str | None = None
    published: date | None = None
    revised: datetime | None = None
    """The time of the last change, in UTC and without a time zone.

    It decides which version of a document is the newest, and takes precedence over `published`.
    """
    id: str | None = None
    page: str | None = None
    """A wiki page's identity, as `host:page id`."""
    member: str = ""
    """The archive member that the record came from.

    An id is unique within its member, but need not be unique in the whole archive.
    """
    meta: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that is left out by design, for a reason such as `redirect` or `empty`."""

    reason: str


@dataclass(frozen=True, slots=True)
class Rejected:
    """A bad record. The reason says what is wrong and how to mend it."""

    position: str
    reason: str


@dataclass(frozen=True, slots=True)
class Title:
    """A wiki page's title, with its target if the page is a redirect.

    A title doesn't count as a record. The reader yields it in addition to the page's record.
    """

    title: str
    target: str | None = None


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning about a problem that costs no record, such as dates that could not be read."""

    message: str


Parsed = Record | Skipped | Rejected | Title | Notice


@dataclass(frozen=True, slots=True)
class Deferred:
    """Costly parsing that is left for a worker to do.

    It carries the bytes to be parsed, because workers never open sources.
    """

    parse: Callable[[], Iterable[Parsed]]
    """This must be picklable, so use a `functools.partial` of a module-level function."""
    size: int
    """The approximate size of the data in bytes, once it is decompressed."""


Item = Parsed | Deferred
