"""Calling a world's scripts, and turning whatever goes wrong into a refusal."""

import logging
from collections.abc import Sequence
from typing import Any, Final, NamedTuple, NoReturn

from lupa.lua54 import LuaError

from questengine.errors import StoreError
from questengine.rules.refusal import Misuse, Refusal, ScriptError
from questengine.rules.turn import Turn
from questengine.script.bridge import Abort, Bridge
from questengine.script.bytecode import Compiled
from questengine.script.checkpoints import with_checkpoints
from questengine.script.tracebacks import Frame, explain, read_frames, readable
from questengine.state.model import NEVER_TAKEN, Value
from questengine.state.player import Player

logger = logging.getLogger("questengine.script")

# The prelude's own handlers.
WITH_RESULTS: Final = 1
RUN_CHUNK: Final = 2

NO_MEMORY: Final = "not enough memory"
EXECUTE: Final = "Execute"


class Global(NamedTuple):
    lua_type: str
    file: str  # "" for the engine's own
    line: int


class Host:
    def __init__(self, turn: Turn, bridge: Bridge) -> None:
        self.globals: dict[str, Global] = {}
        self.definitions: dict[int, Frame] = {}  # by handler
        self._turn = turn
        self._bridge = bridge
        self._enter = bridge["enter"]
        self._enter_npc = bridge["enter_npc"]
        turn.published = bridge["known"]
        self._nesting = 0
        self._dumps: dict[str, bytes] = {}

    def call_npc(self, handler: int, player: Player, map_id: int) -> None:
        run = player.running[player.mission] if player.mission else NEVER_TAKEN
        if not self._enter_npc(self._turn.interaction, player.id, player.mission, run.item, handler, map_id):
            self._raise(self._turn.floor, player.id, handler, (map_id, player.id))

    def call_with(self, handler: int, actor: int, args: Sequence[Value]) -> None:
        turn = self._turn
        if self._nesting >= turn.limits.nesting:
            raise Misuse("limit", f"hooks set each other off over {self._nesting} deep ([limits] nesting)")
        mark = len(turn.log)
        self._nesting += 1
        try:
            if not self._enter(turn.interaction, actor, handler, *self._bridge.push(args)):
                self._raise(mark, actor, handler, args)
        finally:
            self._nesting -= 1

    def ask(self, handler: int, actor: int, args: Sequence[Value]) -> list[Value]:
        self.call_with(WITH_RESULTS, actor, (handler, *args))
        try:
            with self._bridge.unlimited():
                results, count = self._bridge["take_results"]()
                packed = [results[index + 1] for index in range(count)]
            return [self._bridge.pull(result, f"result {number}") for number, result in enumerate(packed, 1)]
        except (Misuse, LuaError) as error:
            raise explain(str(error).partition("\n")[0], [self._definition(handler)], ()) from None

    def execute(self, code: str) -> list[Value]:
        self.compile(EXECUTE, code)
        return self.ask(RUN_CHUNK, 0, [f"@{EXECUTE}"])

    def executable_lines(self, file: str) -> set[int]:
        return Compiled(self._dumps[file]).executable_lines()

    def place(self) -> str:
        with self._bridge.unlimited():
            frames = read_frames(self._bridge["frames"](1))
        return f"{frames[0].file}:{frames[0].line}" if frames else "Invoke"

    def compile(self, file: str, code: str) -> None:
        with self._bridge.unlimited():
            self._dumps[file] = self._dump(file, code)  # as written, so that an error is the designer's own
            compiled = Compiled(self._dump(file, with_checkpoints(code)))
            add = self._bridge["add_chunk"]
            add(f"@{file}".encode(), compiled.without_tail_calls(), compiled.assigns_anywhere)

    def _dump(self, file: str, code: str) -> Any:
        dump, message = self._bridge["compile"](code.encode(), f"@{file}".encode())
        if dump is None:
            error = explain(readable(message).partition("\n")[0], [Frame(file, 0, "")], ())
            raise ScriptError(error.message, file, error.line)
        return dump

    def _raise(self, mark: int, actor: int, handler: int, args: Sequence[Value]) -> NoReturn:
        bridge = self._bridge
        message, frames, nested = self._failure()
        cause = bridge.cause
        if message == NO_MEMORY and nested and cause is None:
            raise OutOfMemory
        if message == NO_MEMORY and (cause is None or isinstance(cause[1], OutOfMemory)):
            cause, message = None, bridge.memory_message
            frames = self._find_memory_line(mark, actor, handler, args)
        if not nested:
            self._recover(watch_lines=False)
        frames = frames or [self._definition(args[0] if handler == WITH_RESULTS else handler)]
        error = self._error(message, frames, cause)
        if nested:
            bridge.cause = ("", error)
        raise error

    def _error(
        self, message: str, frames: list[Frame], cause: tuple[str, BaseException] | None
    ) -> BaseException:
        if cause is None:
            return explain(message, frames, self.globals)
        function, error = cause
        if isinstance(error, Misuse):
            return explain(f"{function}: {error.detail}", frames, ())
        if isinstance(error, Refusal | StoreError) or not isinstance(error, Exception):
            return error
        if isinstance(error, LuaError):  # from the prelude, while Python was reading a table
            return explain(
                message if message.startswith("the script") else str(error).partition("\n")[0], frames, ()
            )
        logger.error("%s raised an exception", function, exc_info=error)
        return explain(f"{function} raised {type(error).__name__}: {error}", frames, ())

    def _failure(self) -> tuple[str, list[Frame], bool]:
        with self._bridge.unlimited():
            message, frames, nested, exception = self._bridge["failure"]()
            # Ctrl-C can strike as a binding starts, before it is ready to note anything.
            if isinstance(exception, BaseException) and not isinstance(exception, Abort):
                self._bridge.fail("a registered function", exception)
            return readable(message), read_frames(frames), nested

    def _recover(self, watch_lines: bool) -> None:
        self._bridge.cause = None
        with self._bridge.unlimited():
            self._bridge["recover"](watch_lines)

    def _find_memory_line(self, mark: int, actor: int, handler: int, args: Sequence[Value]) -> list[Frame]:
        """Lua keeps no trace of where memory ran out, so run the call again and watch."""
        self._turn.rewind(mark)
        self._recover(watch_lines=True)
        self._bridge.collect_garbage()
        self._enter(self._turn.interaction, actor, handler, *self._bridge.push(args))
        return self._failure()[1]

    def _definition(self, handler: Any) -> Frame:
        return self.definitions.get(handler, Frame(EXECUTE, 1, ""))


class OutOfMemory(Exception):
    """Carries a nested call's lack of memory out to the outermost one."""
