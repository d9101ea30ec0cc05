"""Workbooks: a sheet per table."""

import zlib
from io import BytesIO
from pathlib import PurePosixPath
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum
from python_calamine import CellError as FormulaError

from questengine.content.catalogue import Source
from questengine.content.cells import CellError, ShownWithCommas
from questengine.content.grid import Line, read_grid
from questengine.content.rows import Rows
from questengine.content.tables import resembles_table, suggest_table, table_named
from questengine.content.text import file_error
from questengine.content.xlsx_markup import Markup, Trap
from questengine.problems import Problem

# zipfile raises RuntimeError for a password or an unknown compression, and KeyError for a missing part.
DAMAGE = (CalamineError, BadZipFile, ParseError, zlib.error, EOFError, LookupError, RuntimeError, ValueError)


def read_xlsx(rows: Rows, file: str, data: bytes) -> None:
    try:
        markup = Markup(file, data)
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = {name: lines_of(book, markup, name) for name in names if not name.strip().startswith("#")}
    except DAMAGE as error:
        advice = "save it again as an .xlsx workbook, without a password"
        raise file_error("bad-workbook", file, f"the workbook cannot be read: {error}", advice) from error
    filled = {name: lines for name, lines in sheets.items() if holds_content(name, lines)}
    for name, lines in filled.items():
        table = table_named(name) or (table_named(PurePosixPath(file).name) if len(filled) == 1 else None)
        if table:
            read_grid(rows, table, Source(file, sheet=name), lines)
        else:
            advice = f"{suggest_table(name)} To have a sheet skipped, start its name with #"
            rows.give_up([Problem("unknown-table", file, 0, f"sheet {name} names no table", advice)], None)


def holds_content(name: str, lines: list[Line]) -> bool:
    """False for an empty sheet, and for notes: a single column under a name unlike any table's."""
    return any(resembles_table(name) or cells.count("") < len(cells) - 1 for _, cells in lines)


def lines_of(book: CalamineWorkbook, markup: Markup, name: str) -> list[Line]:
    traps = markup.traps(name)
    sheet = book.get_sheet_by_name(name, load_merged_cells=True)
    # Skipping the empty area would shift every cell's position.
    grid = [list(map(tidy, cells)) for cells in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    for (row, column), trap in traps.items():
        # calamine's rectangle stops short of a formula with no result.
        grid.extend([] for _ in range(len(grid), row + 1))
        grid[row].extend("" for _ in range(len(grid[row]), column + 1))
        grid[row][column] = as_shown(grid[row][column], trap)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        # A cell merged downwards is stored once, but speaks for each of its rows.
        for cells in grid[top + 1 : bottom + 1]:
            if left < min(len(cells), len(grid[top])) and any(cell != "" for cell in cells):
                cells[left] = grid[top][left]
    width = max(map(len, grid), default=0)
    return [
        (at + 1, row + [""] * (width - len(row))) for at, row in enumerate(grid) if row.count("") < len(row)
    ]


def tidy(cell: object) -> object:
    if isinstance(cell, str):
        return cell.replace("\r\n", "\n").strip()
    return cell.value if isinstance(cell, FormulaError) else cell


def as_shown(cell: object, trap: Trap) -> object:
    if trap == "uncalculated":
        return CellError("the formula has no saved result", "open the workbook in a spreadsheet and save it")
    if isinstance(cell, bool) or not isinstance(cell, int | float):
        return cell
    return f"{cell * 100:.12g}%" if trap == "percent" else ShownWithCommas(cell)
