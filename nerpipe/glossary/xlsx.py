"""Write a list as an Excel workbook that is ready for a reviewer."""

import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from nerpipe.errors import NerpipeError
from nerpipe.glossary.cells import is_formula
from nerpipe.glossary.entries import Cell

GUIDE_SHEET = "How to review"
_ON_ONE_LINE = ("url", "wikipedia", "key", "narrower")
_FOR_REVIEWERS = ("decision", "definition", "note", "rename", "retype", "merge_into", "split_off")
_MOST_ROWS = 1_048_576
# Later rows get no styles, because styling is slow and nobody reads that far.
_STYLED_ROWS = 20_000
_LINE_POINTS, _MOST_LINES = 15, 8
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
    guide: dict[str, str] | None = None,
) -> None:
    """Write the rows as a workbook.

    `columns` maps each column's name to its width. The columns before `first_editable` stay in view
    when the sheet is scrolled. `guide` tells the reviewer what to write in some columns, and goes
    on a second sheet.
    """
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.formatting.rule import CellIsRule
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet(title)
    letters = {name: get_column_letter(number) for number, name in enumerate(columns, 1)}
    for name, width in columns.items():
        sheet.column_dimensions[letters[name]].width = width
    sheet.freeze_panes = f"{letters[first_editable]}2"

    alignments = {
        name: Alignment(
            "center" if name == "rank" else None, "top", wrap_text=name not in _ON_ONE_LINE
        )
        for name in columns
    }
    bold = Font("Calibri", 11, bold=True)

    def stored(name: str, value: Cell) -> Any:
        if isinstance(value, str):
            value = _ESCAPE.sub("_x005F_", value)
            value = value if len(value) <= _MOST_CHARS else value[: _MOST_CHARS - 1] + "…"
        is_risky = isinstance(value, str) and (is_formula(value) or value.startswith("#"))
        if last_row > _STYLED_ROWS and not is_risky:
            return value
        cell = WriteOnlyCell(sheet, value)
        cell.alignment = alignments[name]
        if is_risky:
            # Store the cell as text, or Excel would take it for a formula or for an error such as
            # "#N/A". The quote prefix keeps it as text after someone edits the cell.
            cell.data_type, cell.quotePrefix = "s", True
        elif isinstance(value, float | int):
            cell.number_format = "0.00" if isinstance(value, float) else "#,##0"
        if name in ("term", "name"):
            cell.font = bold
        return cell

    def heading(on: Any, name: str) -> Any:
        cell = WriteOnlyCell(on, name)
        cell.font = Font("Calibri", 11, bold=True, color="FFFFFF")
        cell.fill = PatternFill("solid", fgColor="1F55C4" if name in _FOR_REVIEWERS else "3A4150")
        return cell

    sheet.append([heading(sheet, name) for name in columns])
    last_row = 2
    for last_row, row in enumerate(rows, 2):
        if last_row > _MOST_ROWS:
            raise NerpipeError(
                f"A worksheet holds {_MOST_ROWS - 1:,} rows at most. Give --top, or write a CSV."
            )
        if last_row <= _STYLED_ROWS:
            sheet.row_dimensions[last_row].height = _height(columns, row)
        sheet.append(
            [None if v is None else stored(n, v) for n, v in zip(columns, row, strict=True)]
        )

    if "decision" in columns:
        choices = DataValidation("list", formula1='"accepted,rejected,undecided"', allow_blank=True)
        choices.add(decisions := f"{letters['decision']}2:{letters['decision']}{_MOST_ROWS}")
        sheet.data_validations.append(choices)
        for word, colour in (("accepted", "CDEBD6"), ("rejected", "F8D7D4")):
            fill = PatternFill("solid", bgColor=colour)
            sheet.conditional_formatting.add(
                decisions, CellIsRule("equal", [f'"{word}"'], fill=fill)
            )
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{last_row}"
    sheet.print_title_rows, sheet.page_setup.orientation = "1:1", "landscape"
    if guide:
        help_sheet = workbook.create_sheet(GUIDE_SHEET)
        help_sheet.column_dimensions["A"].width, help_sheet.column_dimensions["B"].width = 14, 100
        help_sheet.append([heading(help_sheet, name) for name in ("Column", "What to write")])
        for line in guide.items():
            help_sheet.append(line)
    workbook.save(file)


def _height(columns: dict[str, int], row: list[Cell]) -> int:
    """Return the height, in points, that a row needs for its wrapped text.

    Not every spreadsheet program works this out by itself.
    """
    lines = (
        sum(len(textwrap.wrap(part, width)) or 1 for part in cell.splitlines())
        for (name, width), cell in zip(columns.items(), row, strict=True)
        if isinstance(cell, str) and name not in _ON_ONE_LINE
    )
    return 4 + _LINE_POINTS * min(max(lines, default=1), _MOST_LINES)
