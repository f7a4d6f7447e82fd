"""The limits on input, each well above what real collections need. docs/sources.md lists them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nerpipe.errors import SourceError
from nerpipe.sources.records import ReadOptions

MAX_EXPANSION_RATIO = 500
"""Prose compresses 3 to 10 times, and wiki histories about 100 times."""
FREE_EXPANSION_BYTES = 256_000_000
"""A file may always unpack to this size, however high its compression ratio is."""
MAX_ARCHIVE_DEPTH = 3
MAX_PAGE_CHARS = 50_000_000
MAX_SHARED_STRINGS_BYTES = 1_000_000_000
"""The limit on a workbook's text, which openpyxl holds in memory."""
MAX_DOCX_TEXT_BYTES = 300_000_000
"""The limit on a Word file's XML, which is held in memory as a tree."""
MAX_PDF_BYTES = 500_000_000
MAX_PDF_CONTENT_BYTES = 250_000_000
"""The limit on the unpacked size of a PDF's pages and fonts. Its pictures are never unpacked."""
RECORD_OVERHEAD_CHARS = 10_000_000


def max_record_chars(options: ReadOptions) -> int:
    """Return the most characters that may be held in memory to parse one record.

    That leaves room for the record's text, for escape sequences and for its other columns.
    """
    return 2 * options.max_document_chars + RECORD_OVERHEAD_CHARS


def too_long(what: str, chars: int | None, limit: int) -> str:
    """Word the reason for refusing something too long. `chars` is None if reading stopped early."""
    size = f"more than {limit:,}" if chars is None else f"{chars:,}"
    return (
        f"the {what} has {size} characters; the limit is {limit:,}. "
        "Split it or raise --max-document-chars."
    )


@dataclass
class Expansion:
    """Detects decompression bombs.

    It compares the bytes that were read from one stored file with the bytes that were unpacked from
    it, at every level of nesting.
    """

    name: str
    stored: int = 0
    unpacked: int = 0
    _readers: int = 0

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Mark one pass over the file, whose counts start from zero.

        Otherwise several looks at the start of a small file would add up to many times its size.
        """
        if not self._readers:
            self.stored = self.unpacked = 0
        self._readers += 1
        try:
            yield
        finally:
            self._readers -= 1

    def add_stored(self, size: int) -> None:
        self.stored += size

    def add_unpacked(self, size: int) -> None:
        self.unpacked += size
        if self.unpacked > max(FREE_EXPANSION_BYTES, MAX_EXPANSION_RATIO * self.stored):
            raise SourceError(
                f"{self.name}: it unpacks to more than {MAX_EXPANSION_RATIO} times its size, as a "
                "decompression bomb does. If you trust it, unpack it and name the result."
            )
