"""Script functions, each declared once as a typed Python function with a docstring."""

import inspect
import re
from collections.abc import Callable, Iterator
from typing import Any, Self, TypeVar, get_type_hints

from msgspec import Struct

from questengine.rules.turn import Turn
from questengine.script.kinds import Kind, kind_of

Declared = TypeVar("Declared", bound=Callable[..., Any])
REQUIRED: Any = inspect.Parameter.empty
LUA_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


class Parameter(Struct, frozen=True):
    name: str
    kind: Kind
    default: Any = REQUIRED

    @property
    def required(self) -> bool:
        return self.default is REQUIRED


class Function(Struct, frozen=True):
    name: str
    implementation: Callable[..., Any]
    doc: str
    family: str
    takes_turn: bool
    parameters: tuple[Parameter, ...]
    rest: Parameter | None  # `...`
    results: tuple[Kind, ...]
    if_no_player: Any  # the answer for an unknown player; REQUIRED makes that an error
    ignored_first: str  # an optional leading argument, which the shim drops
    shim: str  # the prelude's wrapper, for the few that have one

    @property
    def signature(self) -> str:
        names = [item.name if item.required else f"[{item.name}]" for item in self.parameters]
        leading = f"[{self.ignored_first},] " if self.ignored_first else ""
        return f"{self.name}({leading}{', '.join(names + ['...'] * bool(self.rest))})"

    @property
    def returns(self) -> str:
        return ", ".join(kind.lua_type for kind in self.results)


class Registry:
    """The functions that scripts can call."""

    def __init__(self) -> None:
        self._functions: dict[str, Function] = {}

    @classmethod
    def standard(cls) -> Self:
        """A new registry that holds the engine's own functions."""
        from questengine.script.functions import standard  # its modules import this one

        registry = cls()
        registry.include(standard)
        return registry

    def function(
        self, name: str, *, if_no_player: object = REQUIRED, ignored_first: str = "", shim: str = ""
    ) -> Callable[[Declared], Declared]:
        """Declare the decorated function as the Lua global `name`."""

        def declare(implementation: Declared) -> Declared:
            try:
                if not LUA_NAME.fullmatch(name):
                    raise TypeError("that is not a Lua name")
                self._add(read_declaration(name, implementation, if_no_player, ignored_first, shim))
            except TypeError as error:
                raise TypeError(f"{name} cannot be declared: {error}") from None
            return implementation

        return declare

    def include(self, other: "Registry") -> None:
        for function in other:
            self._add(function)

    def get(self, name: str) -> Function | None:
        return self._functions.get(name)

    def __iter__(self) -> Iterator[Function]:
        return iter(self._functions.values())

    def _add(self, function: Function) -> None:
        if self._functions.setdefault(function.name, function) is not function:
            raise ValueError(f"{function.name} is declared twice")


def read_declaration(
    name: str, implementation: Any, if_no_player: object = REQUIRED, ignored_first: str = "", shim: str = ""
) -> Function:
    if inspect.iscoroutinefunction(implementation):
        raise TypeError("a script cannot wait for an async function")
    hints = get_type_hints(implementation, include_extras=True)
    declared = list(inspect.signature(implementation).parameters.values())
    takes_turn = bool(declared) and hints.get(declared[0].name) is Turn
    parameters, rest = [], None
    for parameter in declared[takes_turn:]:
        if parameter.name not in hints:
            raise TypeError(f"its parameter {parameter.name} has no type")
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.VAR_KEYWORD):
            raise TypeError(f"Lua has no keyword arguments, such as {parameter.name}")
        found = Parameter(parameter.name, kind_of(hints[parameter.name]), parameter.default)
        if parameter.kind is parameter.VAR_POSITIONAL:
            rest = found
        else:
            parameters.append(found)
    return Function(
        name,
        implementation,
        inspect.getdoc(implementation) or "",
        implementation.__module__.rpartition(".")[2],
        takes_turn,
        tuple(parameters),
        rest,
        _results(hints.get("return", Any)),
        if_no_player,
        ignored_first,
        shim,
    )


def _results(hint: Any) -> tuple[Kind, ...]:
    if hint is type(None):
        return ()
    if getattr(hint, "__origin__", None) is tuple and Ellipsis not in hint.__args__:
        return tuple(map(kind_of, hint.__args__))
    return (kind_of(hint),)
