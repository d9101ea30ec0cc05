"""Moving a whole game between databases, and backing one up. Neither needs content, or migrates."""

from contextlib import closing
from pathlib import Path

from msgspec import Struct

from questengine.errors import StoreError
from questengine.store import copying, versions
from questengine.store.database import Database, is_postgres, open_database, sqlite_file


class Copied(Struct):
    source: str  # names, without any password
    target: str
    rows: dict[str, int]


def open_existing(location: str | Path) -> Database:
    if not is_postgres(location) and not ((file := sqlite_file(location)) and file.exists()):
        raise StoreError(f"there is no database at {file or location}")
    return open_database(location)


def copy_database(
    source: str | Path, target: str | Path, progress: copying.Progress = lambda *_: None
) -> Copied:
    """Copy one moment of `source` into `target`, which must hold no game: all of it, or nothing."""
    file = sqlite_file(target)
    if file is None and not is_postgres(target):
        raise StoreError("a copy in memory would be lost at once; give a file or a URL")
    with closing(open_existing(source)) as old:
        if file and not file.exists():
            return Copied(old.name, str(file), copying.to_file(old, file, progress))
        with closing(open_database(target)) as new:
            return Copied(old.name, new.name, copying.copy_game(old, new, progress))


def back_up(source: str | Path, target: Path) -> None:
    with closing(open_existing(source)) as database:
        with copying.explained(database), database.reading():
            versions.stored_version(database)
        database.backup(target)
