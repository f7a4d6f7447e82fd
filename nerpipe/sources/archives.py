"""The members of zip and tar archives. A member's name is never used as a path on disk."""

import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO, Self

from nerpipe.errors import SourceError
from nerpipe.sources.compression import damaged
from nerpipe.sources.limits import Expansion
from nerpipe.sources.opening import open_seekable
from nerpipe.sources.records import SourceFile
from nerpipe.sources.streams import Opener, chunks_of, counted, spooled, stream_of

ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, UnicodeError)


@dataclass(frozen=True)
class Member:
    path: str
    unpack: Callable[[], AbstractContextManager[Opener]]
    """Makes the member ready to open. It works only until the next member is asked for."""


def members_of(archive: SourceFile, expansion: Expansion) -> Iterator[Member]:
    list_members = _zip_members if archive.ending == ".zip" else _tar_members
    return list_members(archive, expansion)


def _zip_members(file: SourceFile, expansion: Expansion) -> Iterator[Member]:
    def chunks(entry: zipfile.ZipInfo) -> Iterator[bytes]:
        name = f"{file.name}/{entry.filename}"
        with _zip_errors(name), archive.open(entry) as stream:
            unpacked = counted(chunks_of(stream), expansion.add_unpacked)
            if first := next(unpacked, b""):
                yield first
                # The checksum comes last, so after a later fault the bytes that were already
                # yielded can't be trusted.
                with _zip_errors(name, is_sound_so_far=False):
                    yield from unpacked

    def unpack(entry: zipfile.ZipInfo) -> AbstractContextManager[Opener]:
        return nullcontext(lambda: stream_of(chunks(entry)))

    with open_seekable(file) as stream:
        with _zip_errors(file.name):
            archive = zipfile.ZipFile(stream)
        for entry in archive.infolist():
            if not entry.is_dir():
                yield Member(_tidy(entry.filename), partial(unpack, entry))


@contextmanager
def _zip_errors(name: str, *, is_sound_so_far: bool = True) -> Iterator[None]:
    try:
        yield
    except ZIP_FAULTS as error:
        fault = f"the zip archive is cut off or corrupt ({error})"
        raise damaged(name, fault, is_sound_so_far=is_sound_so_far) from error
    except RuntimeError as error:
        raise SourceError(
            f"{name}: it is encrypted, or packed by a method that Python lacks. "
            "Unpack the archive and name the result."
        ) from error


def _tar_members(file: SourceFile, expansion: Expansion) -> Iterator[Member]:
    def chunks(entry: tarfile.TarInfo) -> Iterator[bytes]:
        with _tar_errors(file.name):
            stream = archive.extractfile(entry)
            assert stream is not None
            # The bytes are counted because a sparse member unpacks to more than it stores.
            yield from counted(chunks_of(stream), expansion.add_unpacked)

    with file.open() as stream, _tar_errors(file.name):
        archive = tarfile.TarFile.open(fileobj=stream, mode="r|", tarinfo=_StrictHeader)
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
            if entry.isfile():
                # The member is copied, since a streamed tar can't go back and a reader may make a
                # second pass.
                yield Member(_tidy(entry.name), partial(spooled, chunks(entry), file.name))
        _check_padding(stream, file.name)


def _check_padding(stream: BinaryIO, name: str) -> None:
    """Check that only zero bytes follow the end of the archive.

    Reading to the end also verifies the checksum of a compressed archive.
    """
    if any(chunk.strip(b"\0") for chunk in chunks_of(stream)):
        raise damaged(name, "there is more data after the end of the tar archive")


@contextmanager
def _tar_errors(name: str) -> Iterator[None]:
    try:
        yield
    except tarfile.TarError as error:
        raise damaged(name, f"the tar archive is cut off or corrupt ({error})") from error


class _StrictHeader(tarfile.TarInfo):
    """Reports a missing or broken header, which tarfile would take for the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error)) from error


def _tidy(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/")).lstrip("/")
