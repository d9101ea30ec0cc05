"""A world's scripts as text, from its folder or from the game."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Final

from questengine.content.text import decode
from questengine.problems import ContentError, Problem

LOADED_AT_START: Final = ("lua/npc/", "lua/events/")
FOLDERS: Final = (*LOADED_AT_START, "lua/lib/")
MAX_BYTES: Final = 16 << 20

Sources = Mapping[str, str | bytes]


def read_scripts(
    world: Path, supplied: Sources | None, encoding: str
) -> tuple[dict[str, str], list[Problem]]:
    """The text of each script by its path in the world, in the order of loading; and what is wrong."""
    found: Mapping[str, str | bytes | Path] = dict(_on_disk(world)) if supplied is None else supplied
    scripts, problems = {}, []
    for name in sorted(found):
        file = PurePosixPath(name.replace("\\", "/")).as_posix()
        file = file if file.startswith("lua/") else f"lua/{file}"
        if not file.lower().endswith(".lua") or any(part.startswith((".", "~$")) for part in file.split("/")):
            continue
        try:
            scripts[file] = _text(file, found[name], encoding)
        except ContentError as error:
            problems += error.problems
    return scripts, problems


def _on_disk(world: Path) -> Iterator[tuple[str, Path]]:
    for path in (world / "lua").rglob("*"):
        if not path.is_dir():
            yield path.relative_to(world).as_posix(), path


def _text(file: str, source: str | bytes | Path, encoding: str) -> str:
    if not file.startswith(FOLDERS):
        advice = "move it to lua/npc or lua/events, or to lua/lib if scripts require it"
        raise ContentError(
            [Problem("misplaced-script", file, 0, "this script would never be loaded", advice)]
        )
    try:
        if (source.stat().st_size if isinstance(source, Path) else len(source)) > MAX_BYTES:
            raise ContentError(
                [Problem("too-large", file, 0, f"a script may be at most {MAX_BYTES >> 20} MB")]
            )
        data = source.read_bytes() if isinstance(source, Path) else source
    except OSError as error:
        raise ContentError([Problem("unreadable", file, 0, f"it cannot be read: {error.strerror}")]) from None
    return data.removeprefix("\ufeff") if isinstance(data, str) else decode(data, encoding, file, "scripts")
