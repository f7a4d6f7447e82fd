"""Convert typed values from JSON, Parquet or a spreadsheet to the strings that a CSV would hold."""

import json
from collections.abc import Mapping
from datetime import date, time

_MAX_NESTING = 4
# R, pandas, databases, spreadsheets and news services write these where there is no text.
_NO_TEXT = {
    "NA",
    "N/A",
    "#N/A",
    "nan",
    "NaN",
    "NULL",
    "null",
    "None",
    "[Removed]",
    "[removed]",
    "[deleted]",
}


def flatten(fields: Mapping[str, object], prefix: str = "", depth: int = 1) -> dict[str, object]:
    """Nested objects become columns such as `source.name`."""
    cells: dict[str, object] = {}
    for name, value in fields.items():
        if isinstance(value, dict) and depth < _MAX_NESTING:
            cells |= flatten(value, f"{prefix}{name}.", depth + 1)
        else:
            cells[prefix + name] = value
    return cells


def as_string(value: object) -> str:
    """Convert a cell to a string, which is empty for every kind of missing value."""
    if isinstance(value, str):
        return value
    if value is None or value != value or value in ([], {}):  # NaN differs from itself.
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        # pandas stores a column of ids as floats if even one of them is missing.
        return str(int(value))
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=as_string)
    return str(value)


def as_text(value: object) -> str:
    """Convert a cell, which may be a list of paragraphs, to a document's text.

    Any other nested value raises ValueError.
    """
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n\n".join(value)
    if isinstance(value, list | dict):
        raise ValueError("it holds nested values")
    text = as_string(value)
    return "" if len(text) < 10 and text in _NO_TEXT else text
