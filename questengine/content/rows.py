"""The one validator: every format hands its cells to `Rows.add`."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from msgspec import Struct

from questengine.content.catalogue import Source
from questengine.content.cells import CellError, quoted
from questengine.content.tables import QUESTS, TABLES, Table, column_named, nearest_column, suggest_column
from questengine.problems import Problem

# A column's line and number. Line 0 is the row's own, which lets a whole sheet share one mapping.
Places = Mapping[str, tuple[int, int]]


class Row(Struct, gc=False):
    table: Table
    source: Source
    places: Places
    values: dict[str, Any] = {}  # the cells that are filled and sound
    faulty: tuple[str, ...] = ()  # the columns already reported

    def problem(self, code: str, column: str, message: str, advice: str) -> Problem:
        line, number = self.places.get(column, (0, 0))
        quest = self.values.get("id" if self.table is QUESTS else "quest")
        return problem_at(code, self.source, number, f"column {column}: {message}", advice, quest, line)


def problem_at(
    code: str, row: Source, column: int, message: str, advice: str, quest: int | None = None, line: int = 0
) -> Problem:
    """A problem in a row, which in a workbook also names its sheet and cell."""
    if row.sheet:
        cell = f", cell {column_letters(column)}{row.line}" if column else ""
        message = f"sheet {row.sheet}{cell}: {message}"
    return Problem(code, row.file, line or row.line, message, advice, column, quest=quest)


def column_letters(number: int) -> str:
    return column_letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


class Rows:
    """Everything read so far, and everything wrong with it."""

    def __init__(self) -> None:
        self.by_table: dict[str, list[Row]] = {}  # only the tables that the world has
        self.problems: list[Problem] = []
        # What could not be read. A reference to it is not a second fault.
        self.unread_tables: set[str] = set()
        self.unread_ids: set[tuple[str, int]] = set()
        self.misspelt_columns: set[str] = set()
        # Most cells repeat others in their column, so each text is read once.
        self.readers = {
            name: {column: cache(read) for column, read in table.columns.items()}
            for name, table in TABLES.items()
        }

    def __getitem__(self, table: Table) -> list[Row]:
        return self.by_table.get(table.name, [])

    def give_up(self, problems: Iterable[Problem], table: Table | None) -> None:
        """Report rows that could not be read at all; None if they could be of any table."""
        self.problems.extend(problems)
        self.unread_tables.update([table.name] if table else TABLES)

    def excuse(self, table: Table, id_cell: str) -> None:
        """Let references pass to any ID that an unreadable row may have meant."""
        self.unread_ids.update((table.name, int(n)) for n in re.findall(r"\d{1,19}", id_cell))

    def match_columns(
        self, table: Table, source: Source, headings: Iterable[tuple[str, tuple[int, int]]]
    ) -> tuple[dict[str, str], dict[str, tuple[int, int]]]:
        """The heading and the place of each column present. Reports the unknown, doubled and missing."""
        self.by_table.setdefault(table.name, [])
        found: dict[str, str] = {}
        places: dict[str, tuple[int, int]] = {}
        misspelt: set[str] = set()

        def report(code: str, message: str, advice: str, line: int = 0, number: int = 0) -> None:
            self.problems.append(problem_at(code, source, number, message, advice, line=line))

        for heading, place in headings:
            column = heading if heading in table.columns else column_named(table, heading)
            if column and column not in found:
                found[column], places[column] = heading, place
            elif column:
                report("duplicate-column", f"column {column} is there twice", "keep one", *place)
            elif not heading.startswith("#"):
                message = f"{table.name} has no column {quoted(heading)}"
                report("unknown-column", message, suggest_column(table, heading), *place)
                misspelt.update(filter(None, [nearest_column(table.name, heading)]))
        for column in table.required:
            if column not in found and column not in misspelt:
                advice = f"every row of {table.name} needs {', '.join(table.required)}"
                report("missing-column", f"column {column} is missing", advice)
        if "id" not in found:
            self.unread_tables.add(table.name)
        self.misspelt_columns |= misspelt
        return found, places

    def add(self, table: Table, source: Source, places: Places, cells: Mapping[str, object]) -> None:
        """Read one row. `cells` holds only those that are filled."""
        row = Row(table, source, places)
        errors: dict[str, CellError] = {}
        remembering = self.readers[table.name]
        for column, cell in cells.items():
            try:
                row.values[column] = (remembering if type(cell) is str else table.columns)[column](cell)
            except CellError as error:
                errors[column] = error
        for column in table.required:
            if not row.values.get(column) and column in places and column not in errors:
                advice = "fill it in, or make the row a comment by starting it with #"
                errors[column] = CellError("a value is required", advice, "missing-value")
        for column, fault in errors.items():
            self.problems.append(row.problem(fault.code, column, fault.message, fault.advice))
        if "id" in errors and isinstance(typed := cells.get("id"), str):
            self.excuse(table, typed)
        row.faulty = (*errors, *self.misspelt_columns)
        self.by_table[table.name].append(row)
