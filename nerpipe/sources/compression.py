"""Decompression that never mistakes a damaged file for a shorter one."""

import bz2
import gzip
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from nerpipe.errors import DamagedSourceError
from nerpipe.sources.streams import CHUNK_BYTES

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

_DECOMPRESSORS: dict[str, Callable[[], Any]] = {
    "bz2": bz2.BZ2Decompressor,
    "xz": lzma.LZMADecompressor,
    # Large public dumps are made with `zstd --long=31`.
    "zstd": lambda: zstd.ZstdDecompressor(options={zstd.DecompressionParameter.window_log_max: 31}),
}


def decompress(stored: BinaryIO, compression: str, name: str) -> Iterator[bytes]:
    try:
        if compression == "gzip":
            yield from _gzip_chunks(stored)
        else:
            yield from _stream_chunks(stored, _DECOMPRESSORS[compression])
    except EOFError as error:
        raise damaged(name, f"the {compression} data is cut off") from error
    except (OSError, zlib.error, lzma.LZMAError, zstd.ZstdError) as error:
        raise damaged(name, f"the {compression} data is corrupt ({error})") from error


def damaged(name: str, fault: str) -> DamagedSourceError:
    return DamagedSourceError(f"{name}: {fault}. Download or copy the file again.")


def _gzip_chunks(stored: BinaryIO) -> Iterator[bytes]:
    with gzip.GzipFile(fileobj=stored, mode="rb") as unpacked:
        while chunk := unpacked.read1(CHUNK_BYTES):
            yield chunk
        if unpacked.mtime is None:  # Not even a header.
            raise EOFError


def _stream_chunks(stored: BinaryIO, new_decompressor: Callable[[], Any]) -> Iterator[bytes]:
    # bz2.open and lzma.open stop without an error where a later stream starts badly.
    decompressor = new_decompressor()
    while True:
        data = b""
        if decompressor.eof:
            data = decompressor.unused_data.lstrip(b"\0")  # Streams may be padded.
            while not data:
                if not (padded := stored.read(CHUNK_BYTES)):
                    return
                data = padded.lstrip(b"\0")
            decompressor = new_decompressor()
        elif decompressor.needs_input and not (data := stored.read(CHUNK_BYTES)):
            raise EOFError
        if chunk := decompressor.decompress(data, CHUNK_BYTES):
            yield chunk
