"""Print a query's rows as a table, CSV or JSON."""

import csv
import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from wcwidth import wcswidth

from nerpipe.glossary.cells import csv_cell

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_ROWS_AT_ONCE = 1000
_WIDEST_PADDING = 60
# Control characters are escaped, so that a corpus's text can't break a row or send commands to the
# terminal.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def print_rows(result: "DuckDBPyConnection", form: str) -> None:
    names = [column[0] for column in result.description]
    batches = iter(lambda: result.fetchmany(_ROWS_AT_ONCE), [])
    _print(names, [str(column[1]) == "JSON" for column in result.description], batches, form)


def print_records(names: list[str], records: list[dict[str, Any]], form: str) -> None:
    rows = [[record[name] for name in names] for record in records]
    batches = iter([rows[:_ROWS_AT_ONCE], rows[_ROWS_AT_ONCE:]])
    _print(names, [False] * len(names), batches, form)


def _print(names: list[str], is_json: list[bool], batches: Iterator[list[Any]], form: str) -> None:
    if form == "table":
        print_table(names, next(batches, []), (row for rows in batches for row in rows))
    elif form == "csv":
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(names)
        for rows in batches:
            writer.writerows(map(_csv_cell, row) for row in rows)
    else:
        _print_json(names, is_json, (row for rows in batches for row in rows))


def print_table(
    names: Sequence[str], rows: Sequence[Sequence[Any]], more: Iterator[Sequence[Any]] | None = None
) -> None:
    """Print `rows` and then `more` as a table.

    Only `names` and `rows` set the column widths, so `more` can be streamed. No cell is cut short.
    """
    columns = list(zip(names, *rows, strict=True))
    widths = [
        min(max(wcswidth(_shown(cell)) for cell in cells), _WIDEST_PADDING) for cells in columns
    ]
    numeric = [any(isinstance(cell, int | float | Decimal) for cell in cells) for cells in columns]

    def print_row(row: Sequence[Any]) -> None:
        cells = []
        for text, width, to_right in zip(map(_shown, row), widths, numeric, strict=True):
            padding = " " * (width - wcswidth(text))
            cells.append(padding + text if to_right else text + padding)
        print("  ".join(cells).rstrip())

    for row in [names, ["-" * width for width in widths], *rows]:
        print_row(row)
    for row in more or ():
        print_row(row)


def _shown(value: Any) -> str:
    if value is None:
        return "NULL"
    text = str(round(value, 4) if isinstance(value, float) and abs(value) > 1e-3 else value)
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def _csv_cell(value: Any) -> Any:
    if isinstance(value, list | dict):
        return json.dumps(_json_value(value), ensure_ascii=False, default=str)
    return csv_cell(value)


def _print_json(names: list[str], is_json: list[bool], rows: Iterator[Sequence[Any]]) -> None:
    keys = [f"{name}_{n}" if (n := names[:i].count(name)) else name for i, name in enumerate(names)]
    separator = "\n"
    print("[", end="")
    for row in rows:
        values = map(_json_value, row, is_json)
        line = json.dumps(dict(zip(keys, values, strict=True)), ensure_ascii=False, default=str)
        print(separator + line, end="")
        separator = ",\n"
    print("\n]")


def _json_value(value: Any, is_json: bool = False) -> Any:
    if is_json and value is not None:
        return json.loads(value)
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_json_value(item) for item in value]
    if isinstance(value, dict):
        keys = (key if isinstance(key, str | int | None) else str(key) for key in value)
        return dict(zip(keys, map(_json_value, value.values()), strict=True))
    return value
