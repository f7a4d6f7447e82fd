"""Read `.json` files.

One may hold an array, arrays under the keys of an object, a single document, or JSON Lines.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TextIO

from nerpipe.errors import DamagedSourceError, SourceError
from nerpipe.sources.decoding import open_text
from nerpipe.sources.formats.json_lines import DECODER, read_json_lines, row_of
from nerpipe.sources.limits import max_record_chars, too_long
from nerpipe.sources.records import Item, ReadOptions, Rejected, SourceFile
from nerpipe.sources.tables.cells import flatten
from nerpipe.sources.tables.columns import find_columns, full_text_columns
from nerpipe.sources.tables.rows import Row, read_table
from nerpipe.sources.wiki.json_dumps import is_json_dump, read_json_dump

Keys = tuple[str, ...]
"""The keys that lead to a value."""

_WINDOW_CHARS = 1 << 16
_FIRST_LINE_CHARS = 1 << 24
_MAX_PATH_KEYS = 3
_MAX_SURVEYED_NAMES = 1000
_ARRAY_OF_OBJECTS = re.compile(r"\s*\[\s*\{")
_NOT_SPACE = re.compile(r"[^ \t\r\n\ufeff]")


def read_json(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    if is_json_dump(file, options):
        return read_json_dump(file, options)
    if _has_object_a_line(file, options):
        return read_json_lines(file, options)
    arrays = _find_document_arrays(file, options)
    return read_table(file.name, partial(_rows, file, arrays, options), options)


def read_lines_or_array(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    """Read a `.jsonl` file. Some exports use that ending for a file that is one JSON array."""
    if is_json_dump(file, options):
        return read_json_dump(file, options)
    with open_text(file, options.encoding) as text:
        is_array = _ARRAY_OF_OBJECTS.match(text.read(16))
    return read_json(file, options) if is_array else read_json_lines(file, options)


def _has_object_a_line(file: SourceFile, options: ReadOptions) -> bool:
    with open_text(file, options.encoding) as text, suppress(DamagedSourceError):
        lines = filter(None, map(str.strip, iter(partial(text.readline, _FIRST_LINE_CHARS), "")))
        first, second = next(lines, ""), next(lines, "")
        # One of the two lines may be broken, so they need not both look like whole objects.
        if first.startswith("{") and not first.endswith(("{", "[", ",", ":")) and second:
            return second.startswith("{") or (first.endswith("}") and second[0] not in ",]}")
    return False


def _find_document_arrays(file: SourceFile, options: ReadOptions) -> set[Keys]:
    """Return the keys that lead to each array of documents.

    The set is empty if the outermost object is itself the document.
    """
    own_names: dict[str, None] = {}
    arrays: dict[Keys, dict[str, None]] = {}
    # Damage is ignored here, because the main pass reports it after the sound documents.
    with _open_cursor(file, options) as cursor, suppress(DamagedSourceError):
        if cursor.peek() == "[":
            return {()}
        for path, index, value in _walk(cursor, ()):
            if index is None or not isinstance(value, dict):
                names, found = own_names, [".".join(path)]
            else:
                names, found = arrays.setdefault(path, {}), list(flatten(value))
            if len(names) < _MAX_SURVEYED_NAMES:
                names |= dict.fromkeys(found)

    def promise(names: dict[str, None]) -> int:
        if "text" not in find_columns(list(names), options):
            return 0
        return 2 if options.text_column or full_text_columns(names) else 1

    # An article may list its comments, and a feed may have a description of its own. So the outer
    # object is the document only if it has a full text, or a better text field than any array has.
    best = max(map(promise, arrays.values()), default=0)
    if promise(own_names) == 2 or promise(own_names) > best:
        return set()
    return {path for path, names in arrays.items() if promise(names) == best}


def _rows(file: SourceFile, arrays: set[Keys], options: ReadOptions) -> Iterator[Row | Rejected]:
    with _open_cursor(file, options) as cursor:
        number = 0
        while cursor.peek():  # Files that were joined together hold several values.
            if not arrays:
                number += 1
                yield row_of(cursor.value(), f"item {number}")
                continue
            for path, index, value in _walk(cursor, ()):
                if index is None and not path:
                    yield row_of(value, f"line {cursor.line}")
                elif index is not None and path in arrays:
                    where = f' of "{".".join(path)}"' if path else ""
                    yield row_of(value, f"item {index}{where}")


def _walk(cursor: "_Cursor", path: Keys) -> Iterator[tuple[Keys, int | None, object]]:
    """Yield the parts of the next value, each with the keys that lead to it.

    An array gives each item with its number, and any other part comes whole with None for a number.
    """
    if cursor.peek() == "[":
        for index in cursor.members("]"):
            yield path, index, cursor.value()
    elif cursor.peek() == "{" and len(path) < _MAX_PATH_KEYS:
        for _ in cursor.members("}"):
            key = str(cursor.value())
            cursor.expect(":")
            yield from _walk(cursor, (*path, key))
    else:
        yield path, None, cursor.value()


@contextmanager
def _open_cursor(file: SourceFile, options: ReadOptions) -> Iterator["_Cursor"]:
    with open_text(file, options.encoding) as text:
        yield _Cursor(text, file.name, max_record_chars(options))


class _Cursor:
    """Reads JSON piece by piece, by running the standard decoder over a sliding window.

    Streaming parsers aren't used because they can't limit the size of a string, and they turn lone
    surrogates into `?`.
    """

    def __init__(self, text: TextIO, name: str, limit: int) -> None:
        self._text = text
        self._name = name
        self._limit = limit
        self._window = ""
        self._at = 0
        self._lines_before = 0

    @property
    def line(self) -> int:
        return self._lines_before + self._window.count("\n", 0, self._at) + 1

    def peek(self) -> str:
        """Skip any white space and return the next character, or "" at the end of the file."""
        while not (match := _NOT_SPACE.search(self._window, self._at)):
            self._at = len(self._window)
            if not self._read_more():
                return ""
        self._at = match.start()
        return match[0]

    def expect(self, character: str) -> None:
        if self.peek() != character:
            raise self._broken(f"Expecting {character!r}")
        self._at += 1

    def members(self, closer: str) -> Iterator[int]:
        """Steps through an array or an object. The caller reads each member."""
        self._at += 1
        number = 0
        while self.peek() != closer:
            number += 1
            yield number
            if self.peek() != closer:
                self.expect(",")
        self._at += 1

    def value(self) -> object:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._window, self._at)
            except json.JSONDecodeError as error:
                is_cut = self._is_near_end(error.pos) or error.msg.startswith("Unterminated")
                if is_cut and self._read_more():
                    continue
                raise self._broken(error.msg.removesuffix(" at"), error) from error
            except (ValueError, RecursionError) as error:
                raise self._broken("a number is too long or the nesting too deep") from error
            # The window may have cut a number in two.
            if not (
                isinstance(value, int | float) and self._is_near_end(end) and self._read_more()
            ):
                self._at = end
                return value

    def _is_near_end(self, position: int) -> bool:
        return position > len(self._window) - 16

    def _read_more(self) -> bool:
        held = len(self._window) - self._at
        if held > self._limit:
            reason = too_long("item", None, self._limit)
            raise SourceError(f"{self._name}, line {self.line}: {reason}")
        more = self._text.read(min(max(held, _WINDOW_CHARS), self._limit + 1 - held))
        if more:
            self._lines_before = self.line - 1
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)

    def _broken(self, fault: str, error: json.JSONDecodeError | None = None) -> SourceError:
        line = self._lines_before + error.lineno if error else self.line
        return DamagedSourceError(
            f"{self._name}, line {line}: the JSON is cut off or broken ({fault}), so nothing "
            "after this point can be read. Mend it, or download the file again."
        )
