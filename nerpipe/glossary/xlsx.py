"""A glossary as a workbook that is ready for a reviewer."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nerpipe.errors import NerpipeError
from nerpipe.glossary.cells import is_formula
from nerpipe.glossary.entries import COLUMNS, Cell, Entry, spreadsheet_row

_MOST_ROWS = 1_048_576
_MOST_CHARS = 32_767
# Excel reads _x0041_ as "A", unless the underscore is itself escaped.
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def write_xlsx(file: Path, entries: Iterable[Entry]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("Terms")
    letters = {name: get_column_letter(number) for number, name in enumerate(COLUMNS, 1)}
    for name, width in COLUMNS.items():
        sheet.column_dimensions[letters[name]].width = width
    sheet.freeze_panes = f"{letters['decision']}2"

    def stored(value: Cell) -> Any:
        if not isinstance(value, str):
            return value
        text = _ESCAPE.sub("_x005F_", value)
        text = text if len(text) <= _MOST_CHARS else text[: _MOST_CHARS - 1] + "…"
        if not is_formula(text) and not text.startswith("#"):  # "#N/A" would be an error value.
            return text
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.quotePrefix = "s", True  # The prefix keeps it text when it is edited.
        return cell

    header = [WriteOnlyCell(sheet, name) for name in COLUMNS]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    last_row = 2
    for last_row, entry in enumerate(entries, 2):
        if last_row > _MOST_ROWS:
            raise NerpipeError(
                f"A worksheet holds {_MOST_ROWS - 1:,} terms at most. Give --top, or write a CSV."
            )
        sheet.append(list(map(stored, spreadsheet_row(entry))))

    choices = DataValidation("list", formula1='"accepted,rejected,undecided"', allow_blank=True)
    choices.add(f"{letters['decision']}2:{letters['decision']}{last_row}")
    sheet.data_validations.append(choices)
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(COLUMNS))}{last_row}"
    workbook.save(file)
