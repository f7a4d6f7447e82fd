"""Split a bz2 dump into groups of streams, so that workers can decompress it in parallel.

Wikimedia's multistream dumps start a new bz2 stream every 100 pages. Parallel compressors also
write many streams, but may start one in the middle of a page. So a group ends only where the next
stream is seen to start with a page.
"""

import bz2
import re
from collections.abc import Iterable, Iterator

from nerpipe.sources.compression import BZ2_STEP_BYTES

GROUP_BYTES = 400_000
"""The approximate number of compressed bytes that a worker is given at a time."""
TYPICAL_RATIO = 4
MAX_STREAM_BYTES = 8_000_000
"""A multistream dump has no stream this long. A longer one is left for the caller to decompress."""

# This matches a stream's header and the header of its first block. Those ten bytes are too many to
# occur by chance.
_STREAM_START = re.compile(rb"BZh[1-9]1AY&SY")
_STREAM_START_BYTES = 10


class StreamGroups:
    """Iterates over groups of streams that hold whole pages. `rest()` then gives what is left.

    The last group is always left in the rest, so whoever reads the rest finds out whether the dump
    is complete.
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
        """Tell whether the stream at `offset` starts with a page.

        Only its first few bytes are decompressed, which costs much less than its whole first block.
        """
        decompressor = bz2.BZ2Decompressor()
        while not decompressor.eof and (offset < len(self._pending) or self._read_more()):
            step = self._pending[offset : offset + BZ2_STEP_BYTES]
            offset += len(step)
            try:
                if first_bytes := decompressor.decompress(step, 64):
                    return first_bytes.lstrip().startswith(b"<page>")
            except OSError:
                break  # Reading `rest()` will report the damage, after the pages that precede it.
        return False

    def _read_more(self) -> bool:
        chunk = next(self._chunks, b"")
        self._pending += chunk
        return bool(chunk)
