"""A Lua failure, in the designer's files and words."""

import re
from collections.abc import Collection
from typing import Any, Final, NamedTuple

from questengine.problems import did_you_mean
from questengine.rules.refusal import ScriptError
from questengine.script.bridge import PRELUDE

PLACE: Final = re.compile(r"([^\n]{1,60}?):(\d+): ")
UNDEFINED: Final = re.compile(r"'(.{1,200})' is not defined")
MAX_MESSAGE: Final = 2000

NOT_IN_THE_SANDBOX: Final = {
    "os": "scripts have no os library; the time is Lua_Mession_Now()",
    "io": "scripts cannot use files; keep state in variables, or ask the game with Lua_Mession_Effect",
    "debug": "scripts have no debug library; print() writes to the log",
    "coroutine": "scripts have no coroutines; to wait, use Lua_Mession_Option or Lua_Mession_StartTimer",
    "package": 'put shared code in lua/lib, and load it with require("name")',
    "dofile": 'put shared code in lua/lib, and load it with require("name")',
    "loadfile": 'put shared code in lua/lib, and load it with require("name")',
    "load": "scripts cannot compile code",
    "loadstring": "scripts cannot compile code",
    "rawset": "scripts have no rawset; assign with t[key] = value",
    "collectgarbage": "memory is collected without being asked",
    "module": "write `local M = {}` at the top of a file in lua/lib and `return M` at its end",
    "arg": "write `...`, or `local arg = {...}`",
    "setfenv": "pass what the function needs as arguments",
    "getfenv": "globals are in _G",
}


class Frame(NamedTuple):
    file: str
    line: int
    function: str


def readable(data: bytes) -> str:
    return data[:MAX_MESSAGE].decode(errors="replace").replace("\0", "\ufffd")


def read_frames(flat: Any) -> list[Frame]:
    frames = (
        Frame(readable(flat[at])[1:], flat[at + 1], readable(flat[at + 2])) for at in range(1, len(flat), 3)
    )
    return [frame for frame in frames if frame.file]


def explain(message: str, frames: list[Frame], globals_: Collection[str]) -> ScriptError:
    file, line, _ = frames[0]
    if place := PLACE.match(message):
        # Lua shortens a long path, and blames the prelude for what its wrappers pass on.
        named = next(
            (frame.file for frame in frames if frame.file.endswith(place[1].removeprefix("..."))), None
        )
        if named:
            file, line = named, int(place[2])
        if named or place[1] == PRELUDE[1:]:
            message = message[place.end() :]
    if undefined := UNDEFINED.fullmatch(message):
        advice = NOT_IN_THE_SANDBOX.get(undefined[1]) or did_you_mean(undefined[1], globals_)
        message += f"; {advice}" if advice else ""
    lines = (
        f"\n\t{frame.file}:{frame.line}" + (frame.function and f": in {frame.function}") for frame in frames
    )
    return ScriptError(message, file, line, "\nstack traceback:" + "".join(lines))
