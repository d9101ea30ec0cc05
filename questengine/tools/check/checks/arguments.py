"""Calls that do not fit a registered function's signature."""

from collections.abc import Iterator
from typing import Final

from questengine.rules.refusal import Misuse
from questengine.script.kinds import RAW, Kind
from questengine.script.registry import Parameter
from questengine.tools.check.engine_calls import EngineCall, called
from questengine.tools.check.rule import Finding, rule
from questengine.tools.check.tree import Expression, Function, Global, Literal, Operation, Table
from questengine.tools.check.world import World

RESULT_OF: Final = {
    **dict.fromkeys(("==", "~=", "<", "<=", ">", ">=", "not"), "boolean"),
    "..": "string",
}
IN_WORDS: Final = {
    "integer": "a whole number",
    "number": "a number",
    "string": "text",
    "boolean": "true or false",
    "table": "a table",
    "function": "a function",
    "nil": "nil",
}
# What else a parameter takes: 4/2 is a whole number, and a number can be shown as text.
ALSO_TAKES: Final = {"integer": {"number"}, "number": {"integer"}, "string": {"integer", "number"}}


@rule("argument-count", bad='Lua_Mession_Say("Hello")', good='Lua_Mession_Say(p, "Hello")')
def argument_count(world: World) -> Iterator[Finding]:
    """A function of the engine or a plugin is given too few or too many arguments."""
    for call in world.calls:
        if call.miscounted:
            function, given = call.function, len(call.call.arguments)
            least = sum(parameter.required for parameter in function.parameters)
            most = len(function.parameters) + bool(function.ignored_first)
            count = (
                f"{least}"
                if least == most
                else f"{least} or {most}"
                if most == least + 1
                else f"{least} to {most}"
            )
            count = f"at least {least}" if function.rest else count
            noun = "argument" if (least if function.rest else most) == 1 else "arguments"
            message = f"{function.name} takes {count} {noun}, not {given}"
            yield Finding((call.script, call.call.at), message, f"write {function.signature}")


@rule("argument-type", bad='Lua_Mession_GiveItem(p, "300")', good="Lua_Mession_GiveItem(p, 300)")
def argument_type(world: World) -> Iterator[Finding]:
    """An argument is of a type, or has a value, that the function refuses."""
    for call in world.calls:
        rest = [(call.function.rest, argument) for argument in call.rest if call.function.rest]
        for parameter, argument in [*call.arguments, *rest]:
            if fault := _fault(world, parameter, world.program.resolve(argument)):
                message = f"{call.function.name}: {fault}"
                yield Finding((call.script, argument.at), message, _advice(world, call, parameter, argument))
                break  # swapped arguments are one mistake


def _fault(world: World, parameter: Parameter, value: Expression) -> str:
    kind = parameter.kind
    if kind is RAW:
        return ""
    if isinstance(value, Literal):
        try:
            if value.value is not None or parameter.required:
                kind.check(value.value, parameter.name)
        except Misuse as misuse:
            return misuse.detail
        return ""
    given, taken = _types_of(world, value), _types(kind)
    if given == {"function"} and not taken:
        return f"{parameter.name} cannot be a function"
    if given and taken and given.isdisjoint(taken.union(*(ALSO_TAKES.get(each, ()) for each in taken))):
        return f"{parameter.name} must be {_in_words(taken)}, not {_in_words(given)}"
    return ""


def _types(kind: Kind) -> set[str]:
    """None if it could be any."""
    types = set(kind.lua_type.split("|"))
    return types if types <= IN_WORDS.keys() else set()


def _types_of(world: World, value: Expression) -> set[str]:
    if isinstance(value, Table | Function):
        return {"table" if isinstance(value, Table) else "function"}
    if isinstance(value, Operation) and value.operator in RESULT_OF:
        return {RESULT_OF[value.operator]}
    function = called(value, world.program, world.registry)
    types = _types(function.results[0]) if function and function.results else set()
    return set() if "nil" in types else types


def _in_words(types: set[str]) -> str:
    return " or ".join(words for name, words in IN_WORDS.items() if name in types)


def _advice(world: World, call: EngineCall, parameter: Parameter, argument: Expression) -> str:
    if parameter.kind.role == "function":
        name = argument.name if isinstance(argument, Global) else "Name"
        return f'a menu is saved, so it takes the name of a global function, in quotes: "{name}"'
    value = world.program.constant(argument)
    if isinstance(value, str) and value.isdecimal() and parameter.kind.lua_type in ("integer", "number"):
        return f"write {value} without quotes"
    return f"write {call.function.signature}"
