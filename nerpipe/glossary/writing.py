"""Write a glossary in the format that its file's name asks for."""

import csv
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import msgspec

from nerpipe.errors import NerpipeError
from nerpipe.files.atomic import replacing
from nerpipe.glossary.cells import without_formula
from nerpipe.glossary.entries import COLUMNS, Cell, Entry, spreadsheet_row
from nerpipe.glossary.tbx import write_tbx
from nerpipe.glossary.xlsx import write_xlsx


def write_csv(file: Path, columns: Iterable[str], rows: Iterable[list[Cell]]) -> None:
    # Without the byte-order mark, Excel garbles every accent.
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(columns)
        for row in rows:
            writer.writerow(without_formula(c) if isinstance(c, str) else c for c in row)


def _write_json_lines(file: Path, entries: Iterable[Entry]) -> None:
    with file.open("wb") as stream:
        stream.writelines(msgspec.json.encode(entry) + b"\n" for entry in entries)


_WRITERS: dict[str, Callable[[Path, Iterable[Entry]], None]] = {
    ".csv": lambda file, entries: write_csv(file, COLUMNS, map(spreadsheet_row, entries)),
    ".xlsx": lambda file, entries: write_xlsx(
        file, COLUMNS, map(spreadsheet_row, entries), title="Terms", first_editable="decision"
    ),
    ".jsonl": _write_json_lines,
    ".tbx": write_tbx,
}


def write_glossary(file: Path, entries: Iterable[Entry]) -> int:
    """Returns the number of entries."""
    write, count = _WRITERS.get(file.suffix.lower()), 0
    if write is None or file.is_dir():
        raise NerpipeError(f"{file}: name a file that ends in one of {', '.join(_WRITERS)}.")

    def counted() -> Iterator[Entry]:
        nonlocal count
        for entry in entries:
            count += 1
            yield entry

    with replacing(file) as partial:
        write(partial, counted())
    return count
