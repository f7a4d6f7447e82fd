"""Decode bytes as text. A wrong encoding is an error, and no other encoding is guessed."""

import codecs
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email.message import Message
from typing import TextIO

from bs4.dammit import EncodingDetector

from nerpipe.errors import SourceError
from nerpipe.sources.records import SourceFile
from nerpipe.sources.streams import CHUNK_BYTES

# Browsers read each of these encodings as a superset of it, and web pages rely on that. For
# example, pages that declare Latin-1 use curly quotes, which Latin-1 lacks.
_AS_BROWSERS_READ = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030"}


@dataclass(frozen=True)
class Oversize:
    """Stands in for a line or a text that was too long to keep. Only its length is known."""

    chars: int


def read_head(file: SourceFile) -> bytes:
    with file.open() as stream:
        return stream.read(1 << 16)


@contextmanager
def open_text(file: SourceFile, encoding: str | None) -> Iterator[TextIO]:
    """Open the file as text, keeping its line ends. A byte-order mark overrules `encoding`."""
    # The padding lets a file that holds only a byte-order mark be read as empty.
    head = read_head(file).ljust(4)
    unmarked, marked = EncodingDetector.strip_byte_order_mark(head)
    encoding = marked or encoding or "utf-8"
    try:
        "".encode(encoding)
    except LookupError as error:
        raise _wrong_encoding(file, encoding, "there is no such encoding") from error
    try:
        with file.open() as stream:
            stream.read(len(head) - len(unmarked))
            yield io.TextIOWrapper(stream, encoding, newline="")
    except UnicodeError as error:
        raise _wrong_encoding(file, encoding, _describe_fault(error)) from error


def marked_encoding(head: bytes) -> str | None:
    return EncodingDetector.strip_byte_order_mark(head)[1]


def markup_encoding(file: SourceFile, encoding: str | None) -> str | None:
    """Choose the encoding of an HTML or XML file.

    The user's choice comes first, then the file's own declaration, and then the server's.
    """
    return encoding or declared_in_markup(read_head(file)) or declared_in_header(file.content_type)


def declared_in_markup(head: bytes) -> str | None:
    label = EncodingDetector.find_declared_encoding(head, is_html=True, search_entire_document=True)
    # The declaration could be read as ASCII, so the file can't be UTF-16 even if it says so.
    return "utf-8" if label and label.startswith("utf-16") else _codec(label)


def declared_in_header(content_type: str) -> str | None:
    header = Message()
    header["Content-Type"] = content_type
    return _codec(header.get_content_charset())


def _codec(label: str | None) -> str | None:
    try:
        name = codecs.lookup(label or "").name
    except (LookupError, ValueError):
        return None
    return _AS_BROWSERS_READ.get(name, name)


def _wrong_encoding(file: SourceFile, encoding: str, fault: str) -> SourceError:
    return SourceError(
        f"{file.name}: it isn't {encoding} text ({fault}). Name its encoding with --encoding, "
        "such as utf-8, cp1252 or utf-16-le, or save it as UTF-8."
    )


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
