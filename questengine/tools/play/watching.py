"""Noticing that a world's file has been saved."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Final, TypeAlias

Stamps: TypeAlias = dict[str, tuple[int, int, int]]

WATCHED: Final = ("lua", "data", "questengine.toml")
CONTENT: Final = (".lua", ".toml", ".csv", ".tsv", ".xlsx")


class Watcher:
    """Compares when asked, so that a step typed just after a save never runs on the old files."""

    def __init__(self, world: Path) -> None:
        self._world = world
        self._known = self._latest = self._stamps()

    def changed(self, once_still: bool = False) -> list[str]:
        """The files that have changed since it last said so. `once_still` lets an editor finish first."""
        before, self._latest = self._latest, self._stamps()
        if once_still and before != self._latest:
            return []
        differing, self._known = self._known.items() ^ self._latest.items(), self._latest
        return sorted({Path(file).relative_to(self._world).as_posix() for file, _ in differing})

    def _stamps(self) -> Stamps:
        stamps: Stamps = {}
        with suppress(OSError):
            for entry in self._world.iterdir():
                if entry.name.lower() in WATCHED:
                    for folder, _, names in [(str(self._world), [], [entry.name]), *os.walk(entry)]:
                        stamps.update(_stamped(folder, names))
        return stamps


def _stamped(folder: str, names: list[str]) -> Stamps:
    stamps = {}
    for name in names:
        if name.lower().endswith(CONTENT) and not name.startswith((".", "~$")):
            with suppress(OSError):  # some editors save by deleting and renaming
                status = os.stat(file := f"{folder}{os.sep}{name}")  # noqa: PTH116 - pathlib triples the cost
                stamps[file] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return stamps
