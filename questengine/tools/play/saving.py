"""A playtest as a scenario file."""

import re
from collections.abc import Iterator, Mapping
from itertools import zip_longest
from pathlib import Path
from typing import Final

from questengine.tools.play.playtest import Playtest, is_eventful
from questengine.tools.scenarios.lines import StepError, quote
from questengine.tools.scenarios.runner import FOLDER, SUFFIX, Result, folder_of, run_scenario
from questengine.tools.scenarios.steps import LoadPlayer, Switch
from questengine.tools.scenarios.transcript import step_line

# What every system takes as a file's name, so that a world made on one checks out on another.
PORTABLE: Final = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)(\.|$))\w[\w .,'()+-]{0,99}(?<![ .])")


def path_for(world: Path, name: str) -> Path:
    parts = name.replace("\\", "/").removesuffix(SUFFIX).removeprefix(f"{FOLDER}/").split("/")
    if not all(map(PORTABLE.fullmatch, parts)):
        advice = "use letters, digits, - and _, with / before the name for a sub-folder"
        raise StepError(f"{quote(name)} cannot be the name of a scenario", advice)
    return folder_of(world).joinpath(*parts[:-1], parts[-1] + SUFFIX)


def save(playtest: Playtest, path: Path) -> Result:
    """Write the steps, each with what came of it as expectations. Returns a run of the new file."""
    if all(entry.automatic or entry.is_slip for entry in playtest.entries):
        raise StepError("there is nothing to save yet", "take a step first")
    loaded = dict.fromkeys(each.step.file for each in playtest.entries if isinstance(each.step, LoadPlayer))
    beside = {file: f"{path.stem}.player{number}.json" for number, file in enumerate(loaded, 1)}
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        for file, name in beside.items():
            _write(path.with_name(name), playtest.files[file])
        _write(path, ("\n".join(_lines(playtest, beside)).strip() + "\n").encode())
    except OSError as error:
        raise StepError(f"{path} cannot be written: {error.strerror}", "the playtest is still here") from None
    playtest.stage.close()  # loaded content serves one engine at a time
    try:
        with playtest.quietly():
            return run_scenario(playtest.content, path)
    finally:
        playtest.rebuild()


def _lines(playtest: Playtest, beside: Mapping[str, str]) -> Iterator[str]:
    names, expected = playtest.stage.names, []
    for entry, following in zip_longest(playtest.entries, playtest.entries[1:]):
        if entry.is_slip and (following is None or following.step):
            continue
        if entry.step is None:
            yield from [f"  {entry.line}"] * (entry.line not in expected)
            continue
        # A script error is left unexpected: the scenario fails until it is mended.
        expected = [line for line in entry.outcome(names) if not line.endswith(" script_error")]
        if isinstance(entry.step, Switch) and not any(map(is_eventful, entry.replies)):
            expected = []
        step = LoadPlayer(beside[entry.step.file]) if isinstance(entry.step, LoadPlayer) else entry.step
        yield step_line(step, names, entry.menu)
        yield from (f"  {line}" for line in expected)


def _write(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
