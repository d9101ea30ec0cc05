"""A new world, copied from the starter that ships with the package."""

from collections.abc import Iterator
from contextlib import ExitStack, suppress
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Final

from questengine.script.registry import Registry
from questengine.tools import stubs

IGNORED: Final = b"# The database, with its journal, lock and backups.\n*.sqlite*\n"


class Occupied(Exception):
    """The folder holds something that a new world would replace or clash with."""


def create_world(folder: Path) -> list[str]:
    """Write all of the starter or none of it, over nothing. Returns the files, relative to the folder."""
    if folder.exists() and not folder.is_dir():
        raise Occupied(f"{folder} is a file")
    contents = dict(_walk(files("questengine") / "starter"))
    ignore = next((name for name in (".gitignore", "db/.gitignore") if not (folder / name).exists()), None)
    if ignore:
        contents[ignore] = IGNORED
    # Starter quests and NPCs would clash with a world's own, whatever its files are called.
    for name in ("lua", "data", *contents, stubs.DEFINITIONS):
        if (path := folder / name).exists() and (not path.is_dir() or any(path.iterdir())):
            raise Occupied(f"{folder} already has {name}")
    with ExitStack() as undo:
        for name, content in contents.items():
            create_file(folder / name, content, undo)
        for name in (stubs.DEFINITIONS, stubs.SETTINGS):
            if not (folder / name).exists():
                create_file(folder / name, b"", undo)
        editor_files = stubs.write_editor_files(folder, Registry.standard())
        undo.pop_all()
    return sorted([*contents, *(path.relative_to(folder).as_posix() for path in editor_files)])


def _walk(folder: Traversable, prefix: str = "") -> Iterator[tuple[str, bytes]]:
    for entry in folder.iterdir():
        if entry.is_dir():
            yield from _walk(entry, f"{prefix}{entry.name}/")
        else:
            yield prefix + entry.name, entry.read_bytes()


def create_file(path: Path, content: bytes, undo: ExitStack) -> None:
    """Write a file that must not exist yet, and leave on `undo` what removes it and its new folders."""
    for parent in reversed(path.parents):
        if not parent.exists():
            parent.mkdir()
            undo.callback(_remove_if_empty, parent)
    try:
        with path.open("xb") as file:
            undo.callback(path.unlink)
            file.write(content)
    except OSError as error:  # a full disk does not say which file
        raise OSError(error.errno, error.strerror, str(path)) from error


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
