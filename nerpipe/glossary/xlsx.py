"""A list as a workbook that is ready for a reviewer."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nerpipe.errors import NerpipeError
from nerpipe.glossary.cells import is_formula
from nerpipe.glossary.entries import Cell

_MOST_ROWS = 1_048_576
_MOST_CHARS = 32_767
# Excel reads _x0041_ as "A", unless the underscore is itself escaped.
_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)")


def write_xlsx(
    file: Path,
    columns: dict[str, int],
    rows: Iterable[list[Cell]],
    *,
    title: str,
    first_editable: str,
) -> None:
    """`columns` has their widths. Those before `first_editable` stay in view."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    letters = {name: get_column_letter(number) for number, name in enumerate(columns, 1)}
    for name, width in columns.items():
        sheet.column_dimensions[letters[name]].width = width
    sheet.freeze_panes = f"{letters[first_editable]}2"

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

    header = [WriteOnlyCell(sheet, name) for name in columns]
    for cell in header:
        cell.font = Font(bold=True)
    sheet.append(header)
    last_row = 2
    for last_row, row in enumerate(rows, 2):
        if last_row > _MOST_ROWS:
            raise NerpipeError(
                f"A worksheet holds {_MOST_ROWS - 1:,} rows at most. Give --top, or write a CSV."
            )
        sheet.append(list(map(stored, row)))

    if "decision" in columns:
        choices = DataValidation("list", formula1='"accepted,rejected,undecided"', allow_blank=True)
        choices.add(f"{letters['decision']}2:{letters['decision']}{last_row}")
        sheet.data_validations.append(choices)
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last_row}"
    workbook.save(file)
