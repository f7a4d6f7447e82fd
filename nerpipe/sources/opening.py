"""Open a path or a URL, and give its bytes either as they are stored or decompressed."""

import io
import os
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import BinaryIO

from nerpipe.errors import SourceError
from nerpipe.files.downloads import Download
from nerpipe.files.urls import is_url, is_web, remote_errors
from nerpipe.sources.compression import decompress
from nerpipe.sources.file_types import compression_of, ending_of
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
from nerpipe.sources.web_sources import format_name


def source_file(location: str, expansion: Expansion | None = None) -> SourceFile:
    """Make a SourceFile for a local path or a URL. Nothing is read until it is opened."""
    expansion = expansion or Expansion(location)
    stored = _WebCopy(location).open if is_web(location) else partial(_open_location, location)
    return packed_file(location, partial(_open_stored, location, stored, expansion), expansion)


def downloaded_file(download: Download, expansion: Expansion) -> SourceFile:
    served, path = download.served(), str(download.file)
    open_raw = partial(_open_stored, path, partial(_open_location, path), expansion)
    named_like = format_name(download.url, served)
    file = packed_file(download.url, open_raw, expansion, named_like=named_like)
    return replace(file, content_type=served.content_type)


def packed_file(
    name: str, open_raw: Opener, expansion: Expansion, *, named_like: str | None = None
) -> SourceFile:
    """Make a SourceFile for stored bytes that may be compressed.

    The ending of `named_like`, or else of `name`, gives the compression and the format.
    """
    compression = compression_of(named_like or name)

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
        ending=ending_of(named_like or name),
        compression=compression,
        open=open_unpacked,
        open_raw=open_raw,
        count_unpacked=expansion.add_unpacked,
    )


@contextmanager
def open_seekable(file: SourceFile) -> Iterator[BinaryIO]:
    """Open the file so that it can seek, through a temporary copy if necessary.

    Zip, XLSX and Parquet need this because they keep their index at the end.
    """
    with file.open() as stream:
        if stream.seekable():
            yield stream
        else:
            with spooled(chunks_of(stream), file.name) as open_copy, open_copy() as copy:
                yield copy


@contextmanager
def _open_stored(
    location: str, open_file: Callable[[], BinaryIO], expansion: Expansion
) -> Iterator[BinaryIO]:
    errors = remote_errors if is_url(location) else _local_errors
    with errors(location):
        stored = open_file()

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
        except (ValueError, OSError):  # Some remote files can't seek.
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
    return filesystem.open(path, "rb")


class _WebCopy:
    """Downloads a URL when it is first opened.

    The copy is a nameless file that lasts as long as this object does.
    """

    def __init__(self, url: str) -> None:
        self._url = url

    @cached_property
    def _descriptor(self) -> int:
        from nerpipe.files.transfer import downloaded

        with downloaded(self._url) as file:
            descriptor = os.open(file, os.O_RDONLY)
        weakref.finalize(self, os.close, descriptor)
        return descriptor

    def open(self) -> BinaryIO:
        size = os.fstat(self._descriptor).st_size
        return view_of(lambda offset, length: os.pread(self._descriptor, length, offset), size)


@contextmanager
def _local_errors(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise SourceError(
            f"{path}: it can't be read ({error.strerror}). Check the path and its permissions."
        ) from error
