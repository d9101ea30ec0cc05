"""Definitions and settings that give the Lua language server completion, hover and type errors."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Final

from questengine.content.text import decode, file_error, read_bytes
from questengine.script.registry import Function, Parameter, Registry

DEFINITIONS: Final = "types/questengine.lua"
SETTINGS: Final = ".luarc.json"

WANTED: Final[dict[str, Any]] = {
    "runtime.version": "Lua 5.4",
    "runtime.path": ["lua/lib/?.lua", "lua/lib/?/init.lua"],
    "runtime.pathStrict": True,
    "runtime.builtin": dict.fromkeys(("coroutine", "debug", "io", "os", "package"), "disable"),
    "workspace.library": [DEFINITIONS],
    "workspace.checkThirdParty": False,
    "type.castNumberToInteger": True,  # 4/2 counts as an integer
}

KEYWORDS: Final = re.compile("do|end|false|function|goto|local|nil|repeat|then|true|until|elseif")
# The language server allows comments and a last comma in its settings.
STRING_OR_COMMENT: Final = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
STRING_OR_LAST_COMMA: Final = re.compile(r'("(?:[^"\\]|\\.)*")|,(?=\s*[}\]])')

PREAMBLE: Final = """\
---@meta
-- For the editor only: the engine never loads this file. `questengine functions --stubs` rewrites it.

---@class QuestRow
---@field name string
---@field description string
---@field acceptTalk string[]
---@field acceptReply string[]
---@field completeTalk string[]
---@field completeReply string[]

---The rows of the quests table, by quest ID. Read-only.
---@type table<integer, QuestRow>
QuestData = {}

---The quests that each NPC gives and takes back, by NPC ID. Read-only.
---@type table<integer, { accepts: integer[], completes: integer[] }>
NPCQuest = {}

---The talk column of the npcs table, by NPC ID. Read-only.
---@type table<integer, { DefaultTalk: string[] }>
NpcDefaultTalk = {}

---Load a file from lua/lib, and return what it returns.
---@param name string
---@return any
function require(name) end

unpack = table.unpack
"""


def write_editor_files(world: Path, registry: Registry) -> list[Path]:
    """Write the definitions, and add to the settings what they lack. Returns both paths.

    Raises ContentError, and leaves the settings alone, if they cannot be understood.
    """
    stubs, settings = world / DEFINITIONS, world / SETTINGS
    stubs.parent.mkdir(parents=True, exist_ok=True)
    stubs.write_text(definitions(registry), encoding="utf-8", newline="\n")
    data = read_bytes(settings, SETTINGS) if settings.exists() else b""
    old = decode(data, "utf-8", SETTINGS, "")
    new = _with_wanted(old if old.strip() else "{\n}\n")
    if new != old:
        settings.write_bytes(codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8) + new.encode())
    return [stubs, settings]


def definitions(registry: Registry) -> str:
    return "\n".join([PREAMBLE, *("\n".join(_stub(function)) + "\n" for function in registry)])


def _stub(function: Function) -> Iterator[str]:
    yield from (f"---{line}" for line in function.doc.splitlines())
    parameters = [(_name(parameter), parameter) for parameter in function.parameters]
    parameters += [("...", function.rest)] if function.rest else []
    for name, parameter in parameters:
        default = "" if parameter.required or parameter.default is None else _default(parameter.default)
        yield f"---@param {name}{'' if parameter.required else '?'} {parameter.kind.lua_type}{default}"
    yield from (f"---@return {kind.lua_type}" for kind in function.results)
    if function.ignored_first:
        results = f": {function.returns}" if function.results else ""
        yield f"---@overload fun({function.ignored_first}: any, {_typed(parameters)}){results}"
    yield f"function {function.name}({', '.join(name for name, _ in parameters)}) end"


def _name(parameter: Parameter) -> str:
    return parameter.name + "_" * bool(KEYWORDS.fullmatch(parameter.name))


def _default(value: object) -> str:
    return f" # {json.dumps(value, ensure_ascii=False, default=str)} if left out"


def _typed(parameters: Sequence[tuple[str, Parameter]]) -> str:
    return ", ".join(f"{name}{'?' * (not item.required)}: {item.kind.lua_type}" for name, item in parameters)


def _with_wanted(text: str) -> str:
    """Missing settings go in after the first brace, so that the designer's own stay as they were typed."""
    plain = text
    for extra in (STRING_OR_COMMENT, STRING_OR_LAST_COMMA):
        plain = extra.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), plain)
    advice = "correct it or delete it, then run `questengine functions --stubs`"
    try:
        own = json.loads(plain)
    except json.JSONDecodeError as error:
        message = f"this is not JSON: {error.msg}"
        raise file_error("syntax", SETTINGS, message, advice, error.lineno, error.colno) from None
    if not isinstance(own, dict):
        raise file_error("syntax", SETTINGS, "the settings must be inside { and }", advice, 1)
    present = {key.removeprefix("Lua.") for key in _dotted_keys(own)}
    lines = [f'\n  "{key}": {json.dumps(value)}' for key, value in WANTED.items() if key not in present]
    if not lines:
        return text
    added = ",".join(lines) + "," * bool(own)
    inside = plain.index("{") + 1
    return text[:inside] + (added.replace("\n", "\r\n") if "\r\n" in text else added) + text[inside:]


def _dotted_keys(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        yield prefix + key
        if isinstance(value, dict):
            yield from _dotted_keys(value, f"{prefix}{key}.")
