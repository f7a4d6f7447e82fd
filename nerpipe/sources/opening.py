"""From a path or a URL to its bytes, as stored or decompressed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import BinaryIO

from nerpipe.errors import SourceError
from nerpipe.files.urls import is_url, remote_errors
from nerpipe.sources.compression import decompress
from nerpipe.sources.file_types import compression_of
from nerpipe.sources.limits import Expansion
from nerpipe.sources.records import SourceFile
from nerpipe.sources.streams import (
    CHUNK_BYTES,
    Opener,
    chunks_of,
    counted,
    spooled,
    stream_of,
    view_of,
)


def source_file(location: str, expansion: Expansion | None = None) -> SourceFile:
    """A local file or an fsspec URL. Nothing is read until it is opened."""
    expansion = expansion or Expansion(location)
    return packed_file(location, partial(_open_stored, location, expansion), expansion)


def packed_file(name: str, open_raw: Opener, expansion: Expansion) -> SourceFile:
    """Bytes that are compressed as their name says."""
    compression = compression_of(name)

    @contextmanager
    def open_unpacked() -> Iterator[BinaryIO]:
        with open_raw() as stored:
            if compression is None:
                yield stored
            else:
                chunks = decompress(chunks_of(stored), compression, name)
                yield stream_of(counted(chunks, expansion.add_unpacked))

    return SourceFile(
        name=name,
        compression=compression,
        open=open_unpacked,
        open_raw=open_raw,
        count_unpacked=expansion.add_unpacked,
    )


@contextmanager
def open_seekable(file: SourceFile) -> Iterator[BinaryIO]:
    """For formats that keep their index at the end: zip, XLSX and Parquet."""
    with file.open() as stream:
        if stream.seekable():
            yield stream
        else:
            with spooled(chunks_of(stream), file.name) as open_copy, open_copy() as copy:
                yield copy


@contextmanager
def _open_stored(location: str, expansion: Expansion) -> Iterator[BinaryIO]:
    errors = remote_errors if is_url(location) else _local_errors
    with errors(location):
        stored = _open_location(location)

    def read_at(offset: int | None, length: int) -> bytes:
        with errors(location):
            if offset is not None:
                stored.seek(offset)
            data = stored.read(length)
        expansion.add_stored(len(data))
        return data

    with stored, expansion.reading():
        try:
            size = stored.seek(0, io.SEEK_END)
        except (ValueError, OSError):  # A download, which only goes forward.
            size = None
        if size is None:
            yield stream_of(iter(partial(read_at, None, CHUNK_BYTES), b""))
        else:
            yield view_of(read_at, size)


def _open_location(location: str) -> BinaryIO:
    if not is_url(location):
        return open(location, "rb", buffering=0)
    import fsspec

    filesystem, path = fsspec.url_to_fs(location)
    filesystem.invalidate_cache(path)
    # A web server need not serve ranges, so its files are read from start to end.
    streamed = {"block_size": 0} if location.startswith(("http://", "https://")) else {}
    return filesystem.open(path, "rb", **streamed)


@contextmanager
def _local_errors(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(
            f"{path}: it can't be read ({error.strerror}). Check the path and its permissions."
        ) from error
