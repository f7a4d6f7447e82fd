"""Make a corpus's text safe for spreadsheets and XML, so that it is only ever read as text."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# XML forbids most of these characters. The others break lines or act as commands in a terminal.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """Put text on one line, and replace each control character with U+FFFD."""
    return _UNPRINTABLE.sub("\ufffd", " ".join(text.split()))


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.strip().splitlines()))


def is_formula(text: str) -> bool:
    return _FORMULA.match(text) is not None


def without_formula(text: str) -> str:
    return f"'{text}" if is_formula(text) else text


def csv_cell(value: object) -> object:
    return without_formula(value) if isinstance(value, str) else value


def as_written(cell: str) -> str:
    """Remove the apostrophe that `without_formula` puts before a cell that looks like a formula."""
    return cell[1:] if cell.startswith("'") and is_formula(cell[1:]) else cell
