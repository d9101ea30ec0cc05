"""From a declaration to the function that Lua calls."""

import logging
from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any, Final

from questengine.rules import values
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.script.bridge import Abort, Bridge
from questengine.script.kinds import PLAYER, RAW
from questengine.script.registry import REQUIRED, Function, Parameter
from questengine.state.player import Player

logger = logging.getLogger("questengine.script")

TEXTS_KEPT: Final = 2048
LONGEST_KEPT_TEXT: Final = 512
MISSING: Final = object()
NEEDS_NO_ROOM: Final = ("integer", "boolean")

# Written out for each function, since a general loop over the parameters would double the cost of a call.
TEMPLATE: Final = """\
def bound({parameters}*rest):
    try:
        {body}
    except BaseException as error:
        fail(name, error)
    raise Abort
"""


@cache
def _compiled(source: str) -> CodeType:
    """Many functions have the same kinds of parameter."""
    return compile(source, "<binding>", "exec")


class Binding:
    def __init__(self, function: Function, turn: Turn, bridge: Bridge) -> None:
        self._function = function
        self._turn = turn
        self._bridge = bridge
        # Scripts pass the same few strings again and again, so each is decoded and checked once.
        self._texts: list[dict[bytes, Any]] = [{} for _ in function.parameters]

    def build(self) -> Callable[..., object]:
        function = self._function
        names = [f"a{index}" for index in range(len(function.parameters))]
        body = []
        if function.rest is None:
            body.append("if rest: raise wrong_count()")
        for index, parameter in enumerate(function.parameters):
            body += self._check(index, parameter)
        arguments = ["turn"] * function.takes_turn + names + ["*convert_rest(rest)"] * bool(function.rest)
        call = f"implementation({', '.join(arguments)})"
        body.append(f"return {call}" if self._result_is_safe() else f"return push({call})")
        scope: dict[str, Any] = {
            "Abort": Abort,
            "MISSING": MISSING,
            "name": function.name,
            "implementation": function.implementation,
            "if_no_player": function.if_no_player,
            "turn": self._turn,
            "players": self._turn.players,
            "texts": self._texts,
            "fail": self._bridge.fail,
            "convert": self._convert,
            "convert_rest": self._convert_rest,
            "find_player": self._find_player,
            "wrong_count": self._wrong_count,
            "push": self._push,
        }
        source = TEMPLATE.format(
            parameters="".join(f"{name}=MISSING, " for name in names), body="\n        ".join(body)
        )
        exec(_compiled(source), scope)
        bound: Callable[..., object] = scope["bound"]
        bound.__code__ = bound.__code__.replace()  # Python tunes code to one set of globals
        return bound

    def _check(self, index: int, parameter: Parameter) -> list[str]:
        name, lowest = f"a{index}", parameter.kind.lowest
        if parameter.kind is PLAYER:
            return [
                f"if type({name}) is int and (found := players.get({name})): {name} = found",
                f"elif ({name} := find_player({index}, {name})) is None: return if_no_player",
            ]
        convert = f"{name} = convert({index}, {name})"
        if parameter.kind.lua_type.startswith("string"):
            return [
                f"{name} = type({name}) is bytes and texts[{index}].get({name}) or convert({index}, {name})"
            ]
        return [convert if lowest is None else f"if type({name}) is not int or {name} < {lowest}: {convert}"]

    def _result_is_safe(self) -> bool:
        """Whether the result can go to Lua as it is. A game's function is not taken at its word."""
        own = self._function.implementation.__module__.startswith("questengine.")
        return own and all(kind.lua_type in NEEDS_NO_ROOM for kind in self._function.results)

    def _convert(self, index: int, value: object) -> Any:
        parameter = self._function.parameters[index]
        if value is MISSING or value is None:
            if parameter.default is not REQUIRED:
                return parameter.default
            if value is MISSING:
                raise self._wrong_count()
        checked = self._checked(parameter, value, parameter.name)
        if type(value) is bytes and len(value) <= LONGEST_KEPT_TEXT:
            if len(self._texts[index]) >= TEXTS_KEPT:
                self._texts[index].clear()
            self._texts[index][value] = checked
        return checked

    def _convert_rest(self, rest: tuple[object, ...]) -> list[Any]:
        parameter, first = self._function.rest, len(self._function.parameters) + 1
        assert parameter is not None
        return [
            self._checked(parameter, value, f"argument {number}") for number, value in enumerate(rest, first)
        ]

    def _checked(self, parameter: Parameter, value: object, what: str) -> Any:
        lowest = parameter.kind.lowest
        if parameter.kind is RAW or (type(value) is int and lowest is not None and value >= lowest):
            return value
        return parameter.kind.check(self._bridge.pull_argument(value, what, self._turn.interaction), what)

    def _find_player(self, index: int, value: object) -> Player | None:
        player_id = self._convert(index, value)
        if self._function.if_no_player is REQUIRED:
            return self._turn.player(player_id)
        player = self._turn.find(player_id) if player_id > 0 else None
        if player is None:
            logger.warning(
                "%s: %s: there is no player %d", self._turn.scripts.place(), self._function.name, player_id
            )
        return player

    def _wrong_count(self) -> Misuse:
        return Misuse("bad_argument", f"wrong number of arguments; write {self._function.signature}")

    def _push(self, result: object) -> object:
        if type(result) is int and values.SMALLEST <= result <= values.LARGEST:
            return result
        several = result if isinstance(result, tuple) and len(self._function.results) > 1 else (result,)
        return tuple(self._bridge.push([values.plain(item, "its result") for item in several]))
