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
    """The corpus's. It is a setting of the corpus, and no option of a source."""


OPTION_NAMES = [option.name for option in fields(ReadOptions) if option.name != "language"]


@dataclass(frozen=True, kw_only=True)
class SourceFile:
    """One file, or one member of an archive. Both openers may be called more than once."""

    name: str
    """For messages: the path, or `archive.zip/member.csv`."""
    ending: str = ""
    """Its format's, such as `.csv`. A URL need not end in it."""
    content_type: str = ""
    """What its web server said."""
    compression: str | None
    """`gzip`, `bz2`, `xz`, `zstd` or None."""
    open: Callable[[], AbstractContextManager[BinaryIO]]
    """Decompressed bytes. Reading raises DamagedSourceError where the stream is broken."""
    open_raw: Callable[[], AbstractContextManager[BinaryIO]]
    """The bytes as stored."""
    count_unpacked: Callable[[int], None] = lambda size: None
    """A reader that unpacks stored bytes itself reports their size here, for the limit on bombs."""


@dataclass(slots=True, kw_only=True)
class Record:
    position: str
    """Where a person finds it: `line 12`, `page "Orbit"`. Empty if the file is one document."""
    text: str
    title: str | None = None
    url: str | None = None
    published: date | None = None
    revised: datetime | None = None
    """Naive UTC. Decides, before `published`, which version of a document is the newest."""
    id: str | None = None
    page: str | None = None
    """A wiki page's identity, as `host:page id`."""
    member: str = ""
    """The archive member that it came from. Ids are unique within a member, not an archive."""
    meta: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Skipped:
    """A record that is no document by design: `redirect`, `other namespace`, `empty`."""

    reason: str


@dataclass(frozen=True, slots=True)
class Rejected:
    """A bad record. The reason says what is wrong and how to mend it."""

    position: str
    reason: str


@dataclass(frozen=True, slots=True)
class Title:
    """A wiki title, and its target if it is a redirect. Not a record: it comes beside one."""

    title: str
    target: str | None = None


@dataclass(frozen=True, slots=True)
class Notice:
    """A warning about the file that loses no record, such as dates that could not be read."""

    message: str


Parsed = Record | Skipped | Rejected | Title | Notice


@dataclass(frozen=True, slots=True)
class Deferred:
    """Costly parsing for a worker to do. It carries its own bytes: workers never open sources."""

    parse: Callable[[], Iterable[Parsed]]
    """Picklable: a `functools.partial` of a module-level function."""
    size: int
    """About how many uncompressed bytes it stands for."""


Item = Parsed | Deferred
