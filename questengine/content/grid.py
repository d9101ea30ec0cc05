"""Finds the header and the rows in a grid of cells, as CSV files and sheets hold them."""

import re
from collections.abc import Sequence

from questengine.content.catalogue import Source
from questengine.content.cells import FORMULA_ERROR, quoted
from questengine.content.rows import Places, Rows, problem_at
from questengine.content.tables import Table, column_named

HEADER_WITHIN = 50  # rows
NUMBER_TYPE = re.compile(r"u?(int|long)\w*|[iu](32|64)|bigint|number|float|double|id|整数|整型|数字", re.I)

Cells = Sequence[object]  # text is already stripped, and an empty cell is ""
Line = tuple[int, Cells]


def is_comment(cells: Cells, first_column: int = 0) -> bool:
    """Whether a row starts with #. A `#N/A` is a fault, not a comment."""
    for at, cell in enumerate(cells):
        if cell != "":
            if not isinstance(cell, str) or not cell.startswith("#") or FORMULA_ERROR.fullmatch(cell):
                return False
            return at <= first_column or all(other == "" for other in cells[at + 1 :])
    return True


def header_rank(table: Table, cells: Cells) -> tuple[bool, bool, int]:
    """How much a row looks like the header. A leading # only counts against it: that may be a column."""
    known = {column_named(table, cell) for cell in cells if isinstance(cell, str) and cell} - {None}
    return known.issuperset(table.required), bool(known) and not is_comment(cells), len(known)


def read_grid(rows: Rows, table: Table, where: Source, lines: Sequence[Line]) -> None:
    ranks = [header_rank(table, cells) for _, cells in lines[:HEADER_WITHIN]]
    if not ranks or not any(max(ranks)[:2]):
        report_no_header(rows, table, where, lines)
        return
    start = ranks.index(max(ranks))
    Grid(rows, table, where, lines[start]).read(lines[:start], lines[start + 1 :])


def report_no_header(rows: Rows, table: Table, where: Source, lines: Sequence[Line]) -> None:
    for line, cells in lines:
        if not is_comment(cells):
            message = f"none of the first {HEADER_WITHIN} rows names the columns of {table.name}"
            advice = (
                f"add a header row such as {','.join(table.required)}, split by commas, semicolons or tabs"
            )
            source = Source(where.file, line, where.sheet)
            rows.give_up([problem_at("no-header", source, 0, message, advice)], table)
            break


class Grid:
    def __init__(self, rows: Rows, table: Table, where: Source, header: Line) -> None:
        self.rows, self.table, self.where = rows, table, where
        line, self.header = header
        headings = [(str(cell), (0, at + 1)) for at, cell in enumerate(self.header) if cell != ""]
        self.places: Places = rows.match_columns(table, self.source(line), headings)[1]
        self.columns = [(column, number - 1) for column, (_, number) in self.places.items()]
        self.unnamed = [at for at, cell in enumerate(self.header) if cell == ""]

    def source(self, line: int) -> Source:
        return Source(self.where.file, line, self.where.sheet)

    def filled(self, cells: Cells) -> dict[str, object]:
        width = len(cells)
        return {column: cells[at] for column, at in self.columns if at < width and cells[at] != ""}

    def read(self, above: Sequence[Line], below: Sequence[Line]) -> None:
        first_column = self.columns[0][1]
        for line, cells in above:
            if not is_comment(cells, first_column) and self.looks_like_data(cells):
                advice = "move it below the header, or start it with # if it is a title"
                self.refuse("row-above-header", (line, cells), 0, "this row stands above the header", advice)
        body = [row for row in below if not is_comment(row[1], first_column) and row[1] != self.header]
        if body and NUMBER_TYPE.fullmatch(self.id_cell(body[0][1])):  # a row of types
            del body[0]
        # Some exports end every row with separators. Where only some rows run long, a cell was split.
        width = max(len(self.header), min((len(cells) for _, cells in body), default=0))
        for line, cells in body:
            if len(cells) > width or any(cell != "" for cell in cells[len(self.header) :]):
                message = f"the row has {len(cells)} cells, but the header has {len(self.header)}"
                advice = 'separate a list with |, as in 101|102, and put text that holds a comma in "quotes"'
                self.refuse("extra-cells", (line, cells), len(self.header) + 1, message, advice)
                continue
            if self.unnamed:
                self.check_unnamed(line, cells)
            if filled := self.filled(cells):
                self.rows.add(self.table, self.source(line), self.places, filled)

    def id_cell(self, cells: Cells) -> str:
        return str(self.filled(cells).get(self.table.id_column, ""))

    def looks_like_data(self, cells: Cells) -> bool:
        numbered = self.id_cell(cells).removesuffix(".0").isdigit()
        return numbered and self.filled(cells).keys() >= set(self.table.required)

    def check_unnamed(self, line: int, cells: Cells) -> None:
        for at in [at for at in self.unnamed if at < len(cells) and cells[at] != ""]:
            if str(cells[at]).startswith("#"):
                continue
            self.unnamed.remove(at)  # Once is enough for a column.
            message = f"{quoted(cells[at])} stands in a column with no name"
            advice = "name the column, starting with # if it is a comment; separate a list with |"
            self.rows.problems.append(
                problem_at("unnamed-column", self.source(line), at + 1, message, advice)
            )

    def refuse(self, code: str, row: Line, column: int, message: str, advice: str) -> None:
        self.rows.problems.append(problem_at(code, self.source(row[0]), column, message, advice))
        self.rows.excuse(self.table, self.id_cell(row[1]))
