"""TOML data files: each `[[quests]]` is a row."""

from questengine.content.catalogue import Source
from questengine.content.rows import Rows
from questengine.content.tables import Table, suggest_table, table_named
from questengine.content.toml_text import Document
from questengine.problems import Problem


def read_toml(rows: Rows, file: str, text: str) -> None:
    document = Document(file, text)
    for name, entries in document.data.items():
        if name.startswith("#"):
            continue
        line, column = document.position(name)
        table = table_named(name)
        if table is None:
            problem = Problem(
                "unknown-table", file, line, f"there is no table {name}", suggest_table(name), column
            )
            rows.give_up([problem], None)
        elif isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries):
            rows.by_table.setdefault(table.name, [])
            for at, entry in enumerate(entries):
                read_entry(
                    rows, table, Source(file, document.position(name, at)[0]), entry, document, (name, at)
                )
        else:
            advice = f"start each row with [[{table.name}]], in double brackets"
            rows.give_up(
                [Problem("bad-toml", file, line, f"{name} is not a list of rows", advice, column)], table
            )


def read_entry(
    rows: Rows,
    table: Table,
    source: Source,
    entry: dict[str, object],
    document: Document,
    path: tuple[str, int],
) -> None:
    keys, places = rows.match_columns(table, source, [(key, document.position(*path, key)) for key in entry])
    cells = {column: entry[key] for column, key in keys.items() if not is_blank(entry[key])}
    rows.add(table, source, places, cells)


def is_blank(value: object) -> bool:
    return value == [] or (isinstance(value, str) and not value.strip())
