"""Names that nothing defines."""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import PurePosixPath
from typing import Final

from questengine.problems import did_you_mean
from questengine.script.tracebacks import NOT_IN_THE_SANDBOX
from questengine.tools.check import sandbox
from questengine.tools.check.program import module_files
from questengine.tools.check.rule import Finding, rule
from questengine.tools.check.spelling import LIKENESS, Speller
from questengine.tools.check.tree import Constant, Expression, Field, Global, Literal, Local, Script, Table
from questengine.tools.check.world import World

OLD_LUA: Final = {
    **{name: NOT_IN_THE_SANDBOX[name] for name in ("module", "arg", "setfenv", "getfenv", "loadstring")},
    **dict.fromkeys(("bit", "bit32"), "write the operators &, |, ~, << and >>"),
    "table.getn": "write #t",
    "table.setn": "remove it; a table knows its length",
    "table.maxn": "write #t, or look for the largest key with pairs(t)",
    "table.foreach": "write `for key, value in pairs(t) do ... end`",
    "table.foreachi": "write `for index, value in ipairs(t) do ... end`",
    "string.gfind": "write string.gmatch",
    "math.mod": "write a % b",
    "math.pow": "write a ^ b",
    "math.log10": "write math.log(x, 10)",
    "math.atan2": "write math.atan(y, x)",
    "math.ldexp": "write x * 2 ^ exponent",
}
LEFT_OUT: Final = {
    **NOT_IN_THE_SANDBOX,
    "math.randomseed": "remove it; the engine seeds math.random, so that a run can be replayed",
    "string.dump": NOT_IN_THE_SANDBOX["load"],
    "warn": "print() writes to the log",
}
KEYWORDS: Final = {"true": "true", "false": "false", "nil": "nil", "null": "nil", "none": "nil"}


@rule("unknown-function", bad="Lua_Mission_Done(p, 1)", good="Lua_Mession_Done(p, 1)")
def unknown_function(world: World) -> Iterator[Finding]:
    """A function is called that neither the engine, a plugin nor any script defines."""
    if world.knows_all_functions:
        yield from _unknown(world, called=True)


@rule(
    "unknown-global",
    bad='local reward = 5\nLua_Mession_AddVar(p, "gold", rewrad)',
    good='local reward = 5\nLua_Mession_AddVar(p, "gold", reward)',
)
def unknown_global(world: World) -> Iterator[Finding]:
    """A name is read that nothing assigns.

    In a script that is an error, not nil. To test for a global on purpose, write rawget(_G, "name").
    """
    yield from _unknown(world, called=False)


@rule("old-lua", bad="print(table.getn({1, 2}))", good="print(#{1, 2})")
def old_lua(world: World) -> Iterator[Finding]:
    """Something from Lua 5.1, such as `module`, `arg` or `setfenv`, which Lua 5.4 does not have."""
    for script, use, name in _missing(world):
        if name in OLD_LUA:
            yield Finding(
                (script, use.at), f"{name} is from an older Lua; scripts are Lua 5.4", OLD_LUA[name]
            )


@rule("not-in-sandbox", bad="print(os.time())", good="print(Lua_Mession_Now())")
def not_in_sandbox(world: World) -> Iterator[Finding]:
    """A part of Lua's library that scripts do not get, such as `os`, `io` or `load`."""
    for script, use, name in _missing(world):
        if name in LEFT_OUT and name not in OLD_LUA:
            yield Finding((script, use.at), f"{name} is not available to scripts", LEFT_OUT[name])


@rule(
    "unknown-module",
    bad='print(require("price").potato)',
    good='print(require("prices").potato)',
    beside={"lua/lib/prices.lua": "return { potato = 5 }\n"},
)
def unknown_module(world: World) -> Iterator[Finding]:
    """`require` names a file that is not in lua/lib."""
    files = {*world.sources, *(problem.file for problem in world.problems)}
    modules = (file.removeprefix("lua/lib/") for file in files if file.startswith("lua/lib/"))
    speller = Speller(module.removesuffix(".lua").replace("/", ".") for module in modules)
    for script in world.scripts:
        for argument in world.program.requires(script):
            name = world.program.constant(argument)
            if isinstance(name, str) and files.isdisjoint(module_files(name)):
                advice = speller.suggest(name) or "give its path inside lua/lib, without .lua"
                yield Finding((script, argument.at), f"there is no {module_files(name)[0]}", advice)


def _unknown(world: World, called: bool) -> Iterator[Finding]:
    callees = {call.callee for script in world.scripts for call in script.calls}
    blamed: set[Local] = set()
    for script, use, name in _missing(world):
        if (use in callees) != called or name in OLD_LUA or name in LEFT_OUT:
            continue
        local = _meant_local(script, use, name)
        if local not in blamed:
            yield Finding((script, use.at), f"{name} is not defined", _advice(world, script, name, local))
        if local and not local.reads:
            blamed.add(local)  # the slip is in its declaration, however often it is used
    if called:
        yield from _missing_from_modules(world)


def _missing(world: World) -> Iterator[tuple[Script, Expression, str]]:
    program, libraries = world.program, sandbox.provided()
    added = {program.member_name(each.target) for script in world.scripts for each in script.assignments}
    excused = set(_from_module_calls(world))
    for script in world.scripts:
        for read in script.reads:
            if not world.names.exists(read.name) and read.name not in excused:
                yield script, read, read.name
        for field in script.fields:
            library, _, key = (member := program.member_name(field)).partition(".")
            if libraries.get(library) and key not in libraries[library] and member not in added:
                yield script, field, member


def _from_module_calls(world: World) -> Iterator[Constant]:
    """What `module("shop", package.seeall)` needs and means to make: that is one mistake."""
    for script in world.scripts:
        for call in script.calls:
            if isinstance(call.callee, Global) and call.callee.name == "module" and call.arguments:
                yield world.program.constant(call.arguments[0]) or PurePosixPath(script.file).stem
                yield "package"


def _missing_from_modules(world: World) -> Iterator[Finding]:
    program = world.program
    modules = {program.resolve(script.result): script.file for script in world.scripts if script.result}
    for script in world.scripts:
        for call in script.calls:
            if isinstance(field := call.callee, Field) and isinstance(field.key, Literal):
                table, key = program.resolve(field.table), str(field.key.value)
                if isinstance(table, Table) and table in modules and program.lacks(table, field.key.value):
                    advice = did_you_mean(key, map(str, table.fields))
                    if key not in world.unread_words:
                        yield Finding(
                            (script, field.key.at), f"{modules[table]} has no function {key}", advice
                        )


def _meant_local(script: Script, use: Expression, name: str) -> Local | None:
    nearby = {
        local.name: local
        for local in reversed(script.locals_near(use.at))
        if local.at < use.at or local.name == name
    }
    return next((nearby[match] for match in get_close_matches(name, nearby, n=1, cutoff=LIKENESS)), None)


def _advice(world: World, script: Script, name: str, local: Local | None) -> str:
    library, _, key = name.partition(".")
    if key:
        return did_you_mean(name, (f"{library}.{member}" for member in sandbox.provided()[library]))
    if name.lower() in KEYWORDS:
        return f"did you mean {KEYWORDS[name.lower()]}?"
    if local is None:
        return world.names.advice(name) or "correct the name, or define it"
    line = script.place(local.at)[0]
    if local.name == name:
        return f"the local {name} of line {line} is known only below that line, until its block ends"
    return f"did you mean {local.name}? It is declared on line {line}"
