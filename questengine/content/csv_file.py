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
    if not text.strip():
        # A failed export must not pass for a table whose rows were all deleted.
        raise file_error(
            "no-header", file, "the file is empty", "export it again, add a header row, or delete it"
        )
    read_grid(rows, table, Source(file), list(split(file, text, separator_of(table, text))))


def separator_of(table: Table, text: str) -> str:
    """The separator that reveals the header. Counting characters would be misled by prose."""
    lines = islice((line for line in StringIO(text) if line.strip(SEPARATORS + ' "\n')), HEADER_WITHIN)
    head = [line[:2000].replace('"', "") for line in lines]

    def best_rank(separator: str) -> tuple[bool, bool, int]:
        return max((header_rank(table, line.split(separator)) for line in head), default=(False, False, 0))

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
