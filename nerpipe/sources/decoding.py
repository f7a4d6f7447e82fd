"""From bytes to text, strictly: a wrong encoding is an error and is never guessed around."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from nerpipe.errors import SourceError
from nerpipe.sources.records import SourceFile
from nerpipe.sources.streams import CHUNK_BYTES

_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


@dataclass(frozen=True)
class Oversize:
    """Stands in for a line or a text that was measured and not kept."""

    chars: int


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)


def read_head(file: SourceFile) -> bytes:
    with file.open() as stream:
        return stream.read(1 << 16)


@contextmanager
def open_text(file: SourceFile, encoding: str | None) -> Iterator[TextIO]:
    """The file's text with its line ends as they are. A byte-order mark overrules `encoding`."""
    head = read_head(file)
    encoding = marked_encoding(head) or encoding or "utf-8"
    try:
        _refuse_garbling(head, encoding)
        with file.open() as stream:
            yield io.TextIOWrapper(stream, encoding, newline="")
    except UnicodeError as error:
        raise SourceError(
            f"{file.name}: it isn't {encoding} text ({_describe_fault(error)}). Name its encoding "
            "with --encoding, such as utf-8, cp1252 or utf-16-le, or save it as UTF-8."
        ) from error


def _describe_fault(error: UnicodeError) -> str:
    if not isinstance(error, UnicodeDecodeError):
        return str(error)
    before = error.object[max(0, error.start - 20) : error.start].decode("ascii", "ignore")
    return f"byte 0x{error.object[error.start]:02X} after {before!r}"


def lines_of(text: TextIO, limit: int) -> Iterator[str | Oversize]:
    while line := text.readline(limit + 1):
        if len(line) <= limit:
            yield line
            continue
        chars = len(line)
        while not line.endswith(("\n", "\r")) and (line := text.readline(CHUNK_BYTES)):
            chars += len(line)
        yield Oversize(chars)


def all_of(text: TextIO, limit: int) -> str | Oversize:
    parts, chars = [], 0
    while part := text.read(CHUNK_BYTES):
        chars += len(part)
        if chars <= limit:
            parts.append(part)
    return "".join(parts) if chars <= limit else Oversize(chars)


def _refuse_garbling(head: bytes, encoding: str) -> None:
    """The two mistakes that a strict decoder lets through."""
    try:
        "".encode(encoding)
    except LookupError:
        raise UnicodeError("there is no such encoding") from None
    name = codecs.lookup(encoding).name
    if b"\0" in head[:4] and not name.startswith(("utf-16", "utf-32")):
        raise UnicodeError("it starts with zero bytes, as UTF-16 does")
    if not name.startswith("utf-") and not head.isascii():
        try:
            codecs.utf_8_decode(head, "strict", len(head) < 1 << 16)
        except UnicodeDecodeError:
            return
        raise UnicodeError("it is valid UTF-8")
