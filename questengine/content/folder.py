"""Decides what each file under data/ is, and reads it."""

from collections.abc import Iterator
from pathlib import Path

from questengine.content.csv_file import read_csv
from questengine.content.rows import Rows
from questengine.content.tables import resembles_table, suggest_table, table_named
from questengine.content.text import entry_named, file_error, hidden_extension, read_bytes, read_text
from questengine.content.toml_file import read_toml
from questengine.problems import ContentError, Problem

SKIPPED_PREFIXES = (".", "#", "~$")
DELIMITED = (".csv", ".tsv", ".tab")
WORKBOOKS = (".xlsx", ".xlsm")
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".xltx", ".ods", ".fods", ".numbers", ".et", ".gsheet")
OTHER_DATA = ("", ".json", ".jsonl", ".yaml", ".yml", ".xml", ".lua", ".ini", ".cvs", ".gz", ".zip")
SKIP_ADVICE = "To have a file skipped, start its name with #"


def read_folder(world: Path, encoding: str) -> Rows:
    rows = Rows()
    if data := entry_named(world, "data"):
        for path in files_in(rows, world, data, set()):
            try:
                read_file(rows, path, path.relative_to(world).as_posix(), encoding)
            except ContentError as error:
                holds_many = path.suffix.lower() in (".toml", *WORKBOOKS)
                rows.give_up(error.problems, None if holds_many else table_named(path.name))
    return rows


def files_in(rows: Rows, world: Path, folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Every file, in the same order on every platform. A link may lead back to a folder already read."""
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    try:
        names = sorted(path.name for path in folder.iterdir() if not path.name.startswith(SKIPPED_PREFIXES))
        folders = {name for name in names if (folder / name).is_dir()}
    except OSError as error:
        file, message = folder.relative_to(world).as_posix(), f"cannot be listed: {error.strerror}"
        rows.give_up(
            [Problem("unreadable-file", file, 0, message, "make it a folder that can be read")], None
        )
        return
    for name in names:
        yield from files_in(rows, world, folder / name, visited) if name in folders else [folder / name]


def read_file(rows: Rows, path: Path, file: str, encoding: str) -> None:
    suffix, table = path.suffix.lower(), table_named(path.name)
    if suffix == ".toml":
        read_toml(rows, file, read_text(path, file))
    elif suffix in WORKBOOKS:
        # Imported here so that worlds without a workbook start sooner.
        from questengine.content.xlsx_file import read_xlsx

        read_xlsx(rows, file, read_bytes(path, file))
    elif path.name.lower().endswith(".toml.txt"):
        raise hidden_extension(file)
    elif table and suffix in (*DELIMITED, ".txt"):  # Excel saves "Unicode Text" as .txt.
        read_csv(rows, table, file, read_text(path, file, encoding, "tables"))
    elif suffix in DELIMITED or (suffix == ".txt" and resembles_table(path.name)):
        message = "the file's name does not start with the name of a table"
        raise file_error("unknown-table", file, message, f"{suggest_table(path.name)} {SKIP_ADVICE}")
    elif suffix in OTHER_SPREADSHEETS or (suffix in OTHER_DATA and resembles_table(path.name)):
        message = f"tables cannot be read from {suffix or 'untyped'} files"
        raise file_error("unknown-format", file, message, f"save it as .xlsx, .csv or .toml. {SKIP_ADVICE}")
