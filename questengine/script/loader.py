"""Building the sandbox and running a world's scripts in it."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from questengine.problems import ContentError, Problem
from questengine.rules.refusal import Misuse, Refusal, ScriptError
from questengine.rules.scripts import EVENT_HOOK, INSTANCE_HOOK, NPC_HOOK, NPC_NAME, QUEST_HOOK, Hooks
from questengine.rules.turn import Turn
from questengine.script import builtins, syntax
from questengine.script.binding import Binding
from questengine.script.bridge import Bridge
from questengine.script.bytecode import Compiled
from questengine.script.host import RUN_CHUNK, Global, Host
from questengine.script.kinds import Raw
from questengine.script.observer import Observer, traced
from questengine.script.registry import Function, Registry, read_declaration
from questengine.script.sources import LOADED_AT_START
from questengine.script.tracebacks import Frame, readable

KEEP_STATE = "keep state in variables (Lua_Mession_SetVar), which are saved and belong to one player"


def load_scripts(turn: Turn, registry: Registry, scripts: Mapping[str, str], observer: Observer) -> Host:
    """Give `turn` its scripts and hooks, or raise ContentError."""
    loader = _Loader(turn, observer)
    loader.define(registry)
    problems = [*loader.run(scripts), *loader.finish()]
    if problems:
        raise ContentError(dict.fromkeys(problems))
    return loader.host


class _Loader:
    def __init__(self, turn: Turn, observer: Observer) -> None:
        self._turn = turn
        self._observer = observer
        self._bridge = bridge = Bridge(turn.limits)
        overdue = builtins.Stopwatch(turn.limits.seconds).overdue
        on_line = observer.on_line and self._private("on_line", self._on_line)
        bridge.run_prelude("bounds", turn.limits.instructions, self._private("the clock", overdue), on_line)
        bridge.run_prelude("tables")
        bridge.run_prelude("patterns")
        bridge.run_prelude("library", self._private("math.random", builtins.random))
        bridge.run_prelude("globals")
        bridge.run_prelude("loading", self._private("require", _refuse_state))
        bridge.run_prelude("binding", observer.on_call is not None)
        self.host = turn.scripts = Host(turn, bridge)

    def define(self, registry: Registry) -> None:
        for function in registry:
            bound = self._bind(function)
            if self._observer.on_call:
                bound = traced(function.name, bound, self._observer.on_call, self._turn, self._bridge)
            self._bridge["define"](function.name.encode(), bound, function.shim.encode() or None)
        if printer := Registry.standard().get("LuaFn_Mession_Print"):
            self._bridge["define"](b"print", self._bind(printer), b"print")
        for name, (keys, row) in builtins.content_tables(self._turn.catalogue).items():
            self._define_table(name, keys, row)
        self._bridge["begin_loading"]()
        self._bridge["recover"](False)

    def run(self, scripts: Mapping[str, str]) -> Iterator[Problem]:
        broken = set()
        for file, code in scripts.items():
            try:
                self.host.compile(file, code)
            except ScriptError as error:
                broken.add(file)
                written = re.split(r"\r\n?|\n", code)[error.line - 1 : error.line]
                yield syntax.explained(Problem("syntax", file, error.line, error.message), "".join(written))
        for file in scripts:
            if file.startswith(LOADED_AT_START) and file not in broken:
                self._turn.interaction += 1
                self._bridge.allow_memory()
                try:
                    self.host.call_with(RUN_CHUNK, 0, [f"@{file}"])
                except ScriptError as error:
                    if not any(error.message.endswith(f"there is no {library}") for library in broken):
                        place = (error.file, error.line) if error.file in scripts else (file, 0)
                        yield Problem("load-error", *place, error.message)
                except Refusal as refusal:
                    yield Problem("load-error", file, 0, refusal.detail)

    def finish(self) -> Iterator[Problem]:
        self._bridge["stop_watching"]()
        with self._bridge.unlimited():
            stateful, listing = self._bridge["finish_loading"]()
            for dump in list(stateful.values()):
                yield from _state_problems(dump)
            fields = list(listing.values())
        functions, npc_names = {}, {}
        for raw_name, lua_type, value, raw_file, line in zip(*[iter(fields)] * 5, strict=True):
            name, file = readable(raw_name), readable(raw_file)[1:]
            self.host.globals[name] = Global(lua_type.decode(), file, line)
            if lua_type == b"function":
                functions[name] = value
                self.host.definitions[value] = Frame(file or "Invoke", line, name)
            elif any(hook.fullmatch(name) for hook in (NPC_HOOK, EVENT_HOOK, QUEST_HOOK, INSTANCE_HOOK)):
                yield Problem("load-error", file, line, f"{name} is a hook, so it must be a function")
            if (npc := NPC_NAME.fullmatch(name)) and lua_type == b"string":
                npc_names[int(npc[1])] = readable(value)
        self._turn.hooks = Hooks(functions, npc_names)
        self._bridge.collect_garbage()
        self._bridge.allow_memory()
        self._bridge["recover"](False)

    def _on_line(self, source: str, line: int) -> None:
        if self._observer.on_line:
            self._observer.on_line(source[1:], line)

    def _define_table(self, name: str, keys: Callable[[], Any], row: Callable[[Any], Any]) -> None:
        def fetch(key: Raw) -> Any:
            return row(key)

        def list_keys() -> Any:
            return sorted(keys())

        self._bridge["define_table"](
            name.encode(), self._private(name, fetch), self._private(name, list_keys)
        )

    def _private(self, name: str, implementation: Callable[..., Any]) -> Any:
        return self._bind(read_declaration(name, implementation))

    def _bind(self, function: Function) -> Any:
        return Binding(function, self._turn, self._bridge).build()


def _state_problems(dump: bytes | bool) -> Iterator[Problem]:
    if not isinstance(dump, bytes):
        message = "an iterator made at load (by pairs or gmatch) is kept, and would remember its place"
        yield Problem("file-state", "lua", 0, message, "make it inside the function that uses it")
        return
    compiled = Compiled(dump)
    for assignment in compiled.assignments:
        message = f"a function assigns the file-level local '{assignment.name}', which every player shares"
        yield Problem("file-state", compiled.source[1:], assignment.line, message, KEEP_STATE)


def _refuse_state(dump: Raw) -> None:
    for problem in _state_problems(dump):
        raise Misuse("bad_argument", f"{problem.file}:{problem.line}: {problem.message}")
