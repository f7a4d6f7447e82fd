"""Write a glossary in the format that its file's name asks for."""

import csv
import logging
import shutil
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path

import msgspec

from nerpipe.files.atomic import replacing
from nerpipe.files.endings import checked_ending
from nerpipe.glossary.cells import csv_cell
from nerpipe.glossary.entries import COLUMNS, WORKBOOK_ORDER, Cell, Entry, spreadsheet_row
from nerpipe.glossary.tbx import write_tbx
from nerpipe.glossary.xlsx import write_xlsx

log = logging.getLogger(__name__)
_GUIDE = {
    "decision": "accepted or rejected. undecided takes a decision back, and an empty cell changes nothing.",
    "definition": "Your own definition.",
    "note": "Anything else that should stay with the term.",
    "example": "An accepted term keeps the example, source and part of speech that its row has.",
    "rename": "The form that the glossary should prefer.",
    "merge_into": "Another term, of which this one is a variant.",
    "split_off": "Variants that are not this term, with | between them.",
    "term": "To add a term, write it in a new row and accept it.",
    "variants": "From the corpus, as acronym, broader and narrower are. Edit it by merge_into and split_off.",
    "key": "It ties a row to its term. Leave it as it is.",
}


def write_csv(file: Path, columns: Iterable[str], rows: Iterable[list[Cell]]) -> None:
    # Without the byte-order mark, Excel garbles every accent.
    with file.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(columns)
        for row in rows:
            writer.writerow(map(csv_cell, row))


def _write_workbook(file: Path, entries: Iterable[Entry]) -> None:
    columns = {name: COLUMNS[name] for name in WORKBOOK_ORDER}
    rows = (spreadsheet_row(entry, columns) for entry in entries)
    write_xlsx(file, columns, rows, title="Terms", first_editable="decision", guide=_GUIDE)


def _write_json_lines(file: Path, entries: Iterable[Entry]) -> None:
    with file.open("wb") as stream:
        stream.writelines(msgspec.json.encode(entry) + b"\n" for entry in entries)


_WRITERS: dict[str, Callable[[Path, Iterable[Entry]], None]] = {
    ".csv": lambda file, entries: write_csv(file, COLUMNS, map(spreadsheet_row, entries)),
    ".xlsx": _write_workbook,
    ".jsonl": _write_json_lines,
    ".tbx": write_tbx,
}


def write_glossary(
    file: Path, read: Callable[[], list[Entry]], is_precious: Callable[[Path], bool]
) -> int:
    """Write the entries that `read` returns, and return how many there are.

    `read` is called only after the file's ending has been checked. If the file already exists and
    `is_precious` is true of it, a copy is kept under another name.
    """
    write = _WRITERS[checked_ending(file, _WRITERS)]
    entries = read()
    if file.is_file() and is_precious(file):
        names = (file.with_stem(f"{file.stem}.old-{number}") for number in count(1))
        aside = shutil.copy2(file, next(name for name in names if not name.exists()))
        log.warning(
            "%s may hold reviews that are not stored. It is kept as %s: read that with `nerpipe review`.",
            file,
            aside,
        )
    with replacing(file) as partial:
        write(partial, entries)
    return len(entries)
