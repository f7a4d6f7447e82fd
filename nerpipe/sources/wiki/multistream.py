"""Proportion out the streams of a bz2 dump, so that workers decompress it side by side.

Wikimedia's multistream dumps start a new bz2 stream every 100 pages. Parallel compressors also
write many streams, but cut them anywhere, so every cut is checked before it is used.
"""

import bz2
import re
from collections.abc import Iterable, Iterator

from nerpipe.sources.compression import BZ2_STEP_BYTES

GROUP_BYTES = 400_000
"""Compressed bytes for one worker's call."""
TYPICAL_RATIO = 4
MAX_STREAM_BYTES = 8_000_000
"""A longer stream is no multistream dump's, and is left for the caller to decompress."""

# A stream's header and its first block's: ten bytes, too many to occur by chance.
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_STREAM_START_BYTES = 10


class StreamGroups:
    """Iterates over groups of streams that hold whole pages. `rest()` then gives what is left.

    The rest is at least the last group, so whoever reads it learns whether the dump is complete.
    """

    def __init__(self, compressed: Iterable[bytes]) -> None:
        self._chunks = iter(compressed)
        self._pending = bytearray()

    def __iter__(self) -> Iterator[bytes]:
        while (cut := self._next_stream(GROUP_BYTES)) and self._starts_with_page(cut):
            yield bytes(self._pending[:cut])
            del self._pending[:cut]

    def rest(self) -> Iterator[bytes]:
        yield bytes(self._pending)
        yield from self._chunks

    def _next_stream(self, offset: int) -> int | None:
        while not (header := _STREAM_START.search(self._pending, offset)):
            offset = max(offset, len(self._pending) - _STREAM_START_BYTES)
            if offset > MAX_STREAM_BYTES or not self._read_more():
                return None
        return header.start() if header.start() <= MAX_STREAM_BYTES else None

    def _starts_with_page(self, offset: int) -> bool:
        """Decode only a stream's first few bytes, at a fraction of the cost of its first block."""
        decompressor = bz2.BZ2Decompressor()
        while not decompressor.eof and (offset < len(self._pending) or self._read_more()):
            step = self._pending[offset : offset + BZ2_STEP_BYTES]
            offset += len(step)
            try:
                if first_bytes := decompressor.decompress(step, 64):
                    return first_bytes.lstrip().startswith(b"<page>")
            except OSError:
                break  # Reading the rest reports it, after the pages that precede it.
        return False

    def _read_more(self) -> bool:
        chunk = next(self._chunks, b"")
        self._pending += chunk
        return bool(chunk)
