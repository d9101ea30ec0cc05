"""Workbooks: a sheet per table."""

from io import BytesIO
from pathlib import PurePosixPath

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum
from python_calamine import CellError as FormulaError

from questengine.content.catalogue import Source
from questengine.content.grid import Line, read_grid
from questengine.content.rows import Rows
from questengine.content.tables import suggest_table, table_named
from questengine.content.text import file_error
from questengine.problems import Problem


def read_xlsx(rows: Rows, file: str, data: bytes) -> None:
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = {name: lines_of(book.get_sheet_by_name(name)) for name in names if not name.startswith("#")}
    except CalamineError as error:
        advice = "save it again as an .xlsx workbook, without a password"
        raise file_error("bad-workbook", file, f"the workbook cannot be read: {error}", advice) from error
    filled = {name: lines for name, lines in sheets.items() if lines}
    for name, lines in filled.items():
        table = table_named(name) or (table_named(PurePosixPath(file).name) if len(filled) == 1 else None)
        if table:
            read_grid(rows, table, Source(file, sheet=name), lines)
        else:
            advice = f"{suggest_table(name)} To have a sheet skipped, start its name with #"
            rows.give_up([Problem("unknown-table", file, 0, f"sheet {name} names no table", advice)], None)


def lines_of(sheet: CalamineSheet) -> list[Line]:
    grid = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    lines = ((at + 1, [tidy(cell) for cell in cells]) for at, cells in enumerate(grid))
    return [(line, cells) for line, cells in lines if any(cell != "" for cell in cells)]


def tidy(cell: object) -> object:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").strip()
    return cell.value if isinstance(cell, FormulaError) else cell
