"""CSV and TSV files."""

import csv
from collections.abc import Iterator
from io import StringIO
from itertools import islice

from questengine.content.catalogue import Source
from questengine.content.grid import HEADER_WITHIN, Line, header_rank, read_grid
from questengine.content.rows import Rows
from questengine.content.tables import Table
from questengine.content.text import file_error

SEPARATORS = ",;\t"


def read_csv(rows: Rows, table: Table, file: str, text: str) -> None:
    read_grid(rows, table, Source(file), list(split(file, text, separator_of(table, text))))


def separator_of(table: Table, text: str) -> str:
    """The separator that reveals the header. Counting characters would be misled by prose."""
    head = [
        line[:2000].replace('"', "") for line in islice(filter(str.strip, StringIO(text)), 4 * HEADER_WITHIN)
    ]

    def best_rank(separator: str) -> tuple[bool, bool, int]:
        lines = (
            line.split(separator) for line in head if table.required[0] in line.lower() or line is head[0]
        )
        return max((header_rank(table, cells) for cells in lines), default=(False, False, 0))

    return max(SEPARATORS, key=best_rank)


def split(file: str, text: str, separator: str) -> Iterator[Line]:
    """Each row that is not blank, with the line that it starts on."""
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        message = f"a cell of this row has a stray or unclosed quote, or is too long ({error})"
        advice = 'put the whole cell in quotes and double those inside it: "Say ""hello"" to him"'
        raise file_error("bad-csv", file, message, advice, line) from error
