"""Read JSON Lines, which has one object on each line."""

import json
from collections.abc import Iterator
from functools import partial

from nerpipe.sources.decoding import Oversize, lines_of, open_text
from nerpipe.sources.limits import max_record_chars, too_long
from nerpipe.sources.records import Item, ReadOptions, Rejected, SourceFile
from nerpipe.sources.tables.cells import flatten
from nerpipe.sources.tables.rows import Row, read_table

# This accepts control characters in strings, since an unescaped tab can only mean a tab.
DECODER = json.JSONDecoder(strict=False)


def read_json_lines(file: SourceFile, options: ReadOptions) -> Iterator[Item]:
    return read_table(file.name, partial(_rows, file, options), options)


def row_of(value: object, position: str) -> Row | Rejected:
    if isinstance(value, dict):
        return Row(position, flatten(value))
    return Rejected(position, 'it is no JSON object. Write each document as {"text": "…"}.')


def _rows(file: SourceFile, options: ReadOptions) -> Iterator[Row | Rejected]:
    limit = max_record_chars(options)
    with open_text(file, options.encoding) as text:
        for number, line in enumerate(lines_of(text, limit), 1):
            position = f"line {number}"
            if isinstance(line, Oversize):
                yield Rejected(position, too_long("line", line.chars, limit))
            elif line := line.lstrip("\ufeff").strip():  # Joined files keep their byte-order marks.
                yield _parse(line, position)


def _parse(line: str, position: str) -> Row | Rejected:
    try:
        return row_of(DECODER.decode(line.removesuffix(",")), position)
    except json.JSONDecodeError as error:
        fault = f"{error.msg.removesuffix(' at')} at column {error.colno}"
    except (ValueError, RecursionError):
        fault = "a number is too long or the nesting too deep"
    return Rejected(position, f"it isn't valid JSON ({fault}). Mend or remove the line.")
