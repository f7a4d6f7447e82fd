"""Small adapters between chunks of bytes and file objects."""

import io
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import IO, TYPE_CHECKING, BinaryIO

from nerpipe.errors import SourceError

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

Opener = Callable[[], AbstractContextManager[BinaryIO]]

CHUNK_BYTES = 1 << 18
_SPOOL_IN_MEMORY_BYTES = 1 << 24


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: stream.read(CHUNK_BYTES), b"")


def counted(chunks: Iterable[bytes], count: Callable[[int], None]) -> Iterator[bytes]:
    for chunk in chunks:
        count(len(chunk))
        yield chunk


def stream_of(chunks: Iterable[bytes]) -> BinaryIO:
    """Wrap chunks as a file that can't seek.

    If the chunks end in an error, it is raised only after their last byte has been read.
    """
    return _SoundBytesFirst(_Chunks(iter(chunks)), CHUNK_BYTES)


def view_of(read_at: Callable[[int, int], bytes], size: int) -> BinaryIO:
    """Wrap `read_at(offset, length)` as a seekable file that keeps its own position."""
    return io.BufferedReader(_View(read_at, size), CHUNK_BYTES)


@contextmanager
def spooled(chunks: Iterable[bytes], name: str) -> Iterator[Opener]:
    """Store the chunks, and yield a function that opens them as often as needed.

    They are kept in memory, or in a nameless temporary file if they are large.
    """
    with tempfile.SpooledTemporaryFile(_SPOOL_IN_MEMORY_BYTES) as spool:
        try:
            size = sum(spool.write(chunk) for chunk in chunks)
        except OSError as error:
            raise SourceError(
                f"{name}: a temporary copy can't be written ({error.strerror}). "
                "Free some space, or set TMPDIR to a larger disk."
            ) from error

        def read_at(offset: int, length: int) -> bytes:
            spool.seek(offset)
            return spool.read(length)

        yield lambda: view_of(read_at, size)


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._rest = memoryview(b"")
        self._position = 0
        self._error: SourceError | None = None

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        # Raise the error again, since a generator that has failed would seem to have ended cleanly.
        if self._error:
            raise self._error
        try:
            rest = self._rest or memoryview(next(self._chunks, b""))
        except SourceError as error:
            self._error = error
            raise
        target = memoryview(buffer)
        size = min(len(target), len(rest))
        target[:size], self._rest = rest[:size], rest[size:]
        self._position += size
        return size


class _SoundBytesFirst(io.BufferedReader):
    def read(self, size: int | None = -1) -> bytes:
        """Return the bytes that come before an error, and raise the error on the next call.

        BufferedReader's own `read` would lose those bytes.
        """
        if size is None or size < 0:
            return super().read()
        parts: list[bytes] = []
        try:
            while size and (part := self.read1(min(size, CHUNK_BYTES))):
                parts.append(part)
                size -= len(part)
        except SourceError:
            if not parts:
                raise
        return b"".join(parts)


class _View(io.RawIOBase):
    def __init__(self, read_at: Callable[[int, int], bytes], size: int) -> None:
        self._read_at = read_at
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = (0, self._position, self._size)[whence] + offset
        if position < 0:
            raise OSError("seek before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: "WriteableBuffer") -> int:
        target = memoryview(buffer)
        data = self._read_at(self._position, len(target))
        target[: len(data)] = data
        self._position += len(data)
        return len(data)
