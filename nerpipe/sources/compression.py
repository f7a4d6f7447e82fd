"""Decompression that never mistakes a damaged file for a shorter one, or garbage for its text."""

import bz2
import lzma
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources.streams import CHUNK_BYTES

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

BZ2_STEP_BYTES = 64_000
MAX_BZ2_STEP_OUTPUT_BYTES = 64_000_000
"""The most that one step of input may unpack to.

It is a thousand times the step's size, and more than the 46 MB that one bz2 block can hold.
"""


class _GzipDecompressor:
    """Gives zlib the same interface as the other decompressors."""

    def __init__(self) -> None:
        self._zlib = zlib.decompressobj(wbits=zlib.MAX_WBITS | 16)
        self.needs_input, self.eof, self.unused_data = True, False, b""

    def decompress(self, data: bytes, max_length: int) -> bytes:
        chunk = self._zlib.decompress(self._zlib.unconsumed_tail + data, max_length)
        self.needs_input = len(chunk) < max_length
        self.eof, self.unused_data = self._zlib.eof, self._zlib.unused_data
        return chunk


_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "gzip": _GzipDecompressor,
    "xz": lzma.LZMADecompressor,
    # Large public dumps are made with `zstd --long=31`.
    "zstd": lambda: zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: 31}),
}


def decompress(stored: Iterable[bytes], compression: str, name: str) -> Iterator[bytes]:
    """Decompress each of the file's concatenated streams in turn.

    `bz2.open` and `lzma.open` aren't used because they stop without an error at a later stream
    whose start is damaged.
    """
    if compression == "bz2":
        return _checked_bz2_blocks(stored, name)
    return _streams(iter(stored), compression, name)


def damaged(name: str, fault: str, *, is_sound_so_far: bool = True) -> SourceError:
    kind = DamagedSourceError if is_sound_so_far else SourceError
    return kind(f"{name}: {fault}. Download or copy the file again.")


def _streams(stored: Iterator[bytes], compression: str, name: str) -> Iterator[bytes]:
    """Decompress gzip, xz or zstd data.

    These formats verify a stream only at its end. So if a stream proves corrupt, none of the bytes
    that it has already given can be trusted.
    """
    decompressor, has_given = _DECOMPRESSORS[compression](), False
    while True:
        data = b""
        if decompressor.eof:
            data = decompressor.unused_data.lstrip(b"\0")  # Streams may be padded.
            while not data:
                if not (padded := next(stored, b"")):
                    return
                data = padded.lstrip(b"\0")
            decompressor, has_given = _DECOMPRESSORS[compression](), False
        elif decompressor.needs_input and not (data := next(stored, b"")):
            raise damaged(name, f"the {compression} data is cut off")
        try:
            chunk = decompressor.decompress(data, CHUNK_BYTES)
        except (zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
            fault = f"the {compression} data is corrupt ({error})"
            raise damaged(name, fault, is_sound_so_far=not has_given) from error
        if chunk:
            has_given = True
            yield chunk


def _checked_bz2_blocks(stored: Iterable[bytes], name: str) -> Iterator[bytes]:
    """Decompress bz2 data in small steps, and yield only blocks that have passed their checksum.

    A block is verified as its last byte is decompressed. So all the output of a step is collected
    before any of it is yielded.
    """
    decompressor = bz2.BZ2Decompressor()
    for chunk in stored:
        for start in range(0, len(chunk), BZ2_STEP_BYTES):
            step = chunk[start : start + BZ2_STEP_BYTES]
            room = MAX_BZ2_STEP_OUTPUT_BYTES
            while step:
                if decompressor.eof:
                    if not (step := step.lstrip(b"\0")):
                        break
                    decompressor = bz2.BZ2Decompressor()
                output = _drain(decompressor, step, room, name)
                room -= len(output)
                step = decompressor.unused_data
                if output:
                    yield output
    if not decompressor.eof:
        raise damaged(name, "the bz2 data is cut off")


def _drain(decompressor: bz2.BZ2Decompressor, step: bytes, room: int, name: str) -> bytes:
    pieces = []
    try:
        while not decompressor.eof and (piece := decompressor.decompress(step, room)):
            pieces.append(piece)
            step, room = b"", room - len(piece)
            if room <= 0:
                raise SourceError(
                    f"{name}: {BZ2_STEP_BYTES:,} compressed bytes expand to more than "
                    f"{MAX_BZ2_STEP_OUTPUT_BYTES:,}, as in a decompression bomb. If you trust the "
                    "file, unpack it and name the result."
                )
    except OSError as error:
        raise damaged(name, f"the bz2 data is corrupt ({error})") from error
    return b"".join(pieces)
