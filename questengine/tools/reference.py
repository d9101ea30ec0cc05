"""The reference of the script functions, made from their declarations."""

import inspect
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from msgspec import Struct

from questengine.content.settings_file import read_settings
from questengine.problems import ContentError
from questengine.script.plugins import with_plugins
from questengine.script.registry import Function, Parameter, Registry
from questengine.tools.words import word_of

STANDARD: Final = "questengine.script.functions."
INTRODUCTION: Final = """\
# Script functions

<!-- Written by `questengine functions --markdown`. To change it, edit the function's docstring. -->

What a Lua script can call. An argument in `[brackets]` may be left out, and `...` stands for any number
of values. `questengine functions` prints this list with a world's plugins, and `questengine functions
--stubs` gives it to an editor.
"""


class Argument(Struct, frozen=True):
    name: str
    type: str
    required: bool
    default: str | None = None  # as it would be typed

    def __str__(self) -> str:
        return f"{self.name}: {self.type}" + (f" = {self.default}" if self.default else "")


class Entry(Struct, frozen=True):
    name: str
    family: str
    signature: str
    doc: str
    parameters: list[Argument]
    returns: str


class Family(Struct, frozen=True):
    name: str  # a plugin's is the name of its module
    doc: str
    functions: list[Entry]


def registry_of(world: Path) -> Registry:
    """The standard functions and the world's plugins. Its scripts and tables may be broken."""
    settings, problems = read_settings(world)
    if problems:
        raise ContentError(problems)
    return with_plugins(None, world, settings.plugins)


def families(registry: Registry) -> list[Family]:
    found: dict[str, Family] = {}
    for function in registry:
        name = function.implementation.__module__.removeprefix(STANDARD)
        if name not in found:
            module = inspect.getmodule(function.implementation)
            found[name] = Family(name, inspect.cleandoc(module.__doc__ or "") if module else "", [])
        found[name].functions.append(_entry(function, name))
    return list(found.values())


def select(known: Iterable[Family], name: str) -> list[Family]:
    """The family or the function of that name, in any case, and with or without its prefix."""
    wanted, chosen = name.casefold(), []
    for family in known:
        functions = [
            entry
            for entry in family.functions
            if wanted == family.name.casefold() or f"_{entry.name.casefold()}".endswith(f"_{wanted}")
        ]
        if functions:
            chosen.append(Family(family.name, family.doc, functions))
    return chosen


def markdown(known: Iterable[Family]) -> Iterator[str]:
    yield from INTRODUCTION.splitlines()
    for family in known:
        yield from ("", f"## {family.name}", "", *([family.doc, ""] if family.doc else []))
        yield from ("| Function | Arguments | Returns | Does |", "|---|---|---|---|")
        for entry in family.functions:
            arguments = ", ".join(f"`{argument}`" for argument in entry.parameters)
            yield table_row(
                f"`{entry.signature}`", arguments, entry.returns and f"`{entry.returns}`", entry.doc
            )


def table_row(*cells: str) -> str:
    return f"| {' | '.join(map(_cell, cells))} |"


def _cell(text: str) -> str:
    return " ".join(text.split()).replace("|", "\\|")


def _entry(function: Function, family: str) -> Entry:
    arguments = [Argument(function.ignored_first, "any", False)] if function.ignored_first else []
    arguments += map(_argument, function.parameters)
    if function.rest:
        arguments.append(Argument("...", function.rest.kind.lua_type, False))
    return Entry(function.name, family, function.signature, function.doc, arguments, function.returns)


def _argument(parameter: Parameter) -> Argument:
    default = None if parameter.required else word_of(parameter.default)
    return Argument(parameter.name, parameter.kind.lua_type, parameter.required, default)
