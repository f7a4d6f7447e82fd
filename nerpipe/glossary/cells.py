"""Keep corpus text as text in spreadsheets and XML."""

import re

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# XML forbids most of these, and the others break lines or command terminals.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]")


def printable(text: str) -> str:
    """On one line, with U+FFFD for each control character."""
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
    """Undoes `without_formula`."""
    return cell[1:] if cell.startswith("'") and is_formula(cell[1:]) else cell
