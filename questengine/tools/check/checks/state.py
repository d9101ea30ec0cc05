"""Values kept where they will not last, or where every function can reach them."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from questengine.script.loader import KEEP_STATE
from questengine.tools.check.names import is_hook
from questengine.tools.check.rule import EXAMPLE_SCRIPT, Finding, rule
from questengine.tools.check.tree import (
    Assignment,
    Expression,
    Field,
    Function,
    Global,
    LocalUse,
    Script,
    Table,
)
from questengine.tools.check.world import World

CHANGE_A_TABLE: Final = ("table.insert", "table.remove", "table.sort")


@rule(
    "typed-local",
    "warning",
    bad="local boolean ready = true\nprint(ready)",
    good="local ready = true\nprint(ready)",
)
def typed_local(world: World) -> Iterator[Finding]:
    """A type is written after `local`, as in C.

    Lua reads `local boolean x = 1` as two statements: a local called boolean, and a global x.
    """
    for script in world.scripts:
        for at, word, name in _typed_locals(script).values():
            message = f"Lua has no types: this makes a local called {word}, and {name} a global"
            yield Finding((script, at), message, f"write `local {name} = ...`")


@rule("handler-global", "warning", bad="price = 5\nprint(price)", good="local price = 5\nprint(price)")
def handler_global(world: World) -> Iterator[Finding]:
    """A function assigns a global, which is forgotten when the interaction ends.

    Until then every function shares it. Make it local, or if it must last, a variable of the player.
    """
    at_load = _run_at_load(world)
    lasting = {name for name, _, _ in world.names.definitions()}
    for script in world.scripts:
        typed, seen = _typed_locals(script), set()
        for each in script.assignments:
            if each.function is None or each.function in at_load or not isinstance(each.target, Global):
                continue
            name, is_first = each.target.name, (each.function, each.target.name) not in seen
            seen.add((each.function, name))
            loaded = (world.loaded or {}).get(name)
            if is_first and each not in typed and not (loaded and loaded.file and name not in lasting):
                message = f"{name} is a global, and what a function assigns to one lasts for one interaction"
                advice = (
                    KEEP_STATE if name in lasting else f"write `local {name}`; if it must last, {KEEP_STATE}"
                )
                yield Finding((script, each.target.at), message, advice)


@rule(
    "frozen-table",
    file=EXAMPLE_SCRIPT,
    bad="local met = {}\nfunction NPC_1001_OnDefault(map, p)\n    met[p] = true\nend",
    good='local met = {}\nfunction NPC_1001_OnDefault(map, p)\n    Lua_Mession_SetVar(p, "met", true)\nend',
)
def frozen_table(world: World) -> Iterator[Finding]:
    """A hook changes a table that was made as the files loaded. Those are read-only afterwards."""
    names = world.names
    entries = {
        found
        for name, (_, found) in names.functions.items()
        if is_hook(name) or name in names.option_functions
    }
    entries -= _run_at_load(world)
    for script in world.scripts:
        changed = [
            (each.function, each.target.table)
            for each in script.assignments
            if isinstance(each.target, Field)
        ]
        for call in script.calls:
            if call.arguments and world.program.member_name(call.callee) in CHANGE_A_TABLE:
                changed.append((call.function, call.arguments[0]))
        for function, table in changed:
            if function in entries and _is_from_load(world, table):
                yield Finding(
                    (script, table.at), "this table was made at load, so it is read-only", KEEP_STATE
                )


def _typed_locals(script: Script) -> dict[Assignment, tuple[int, str, str]]:
    return {
        assignment: (at, local.name, assignment.target.name)
        for at, local, assignment in script.run_ons
        if isinstance(assignment.target, Global)
        and not local.reassigned
        and (not local.reads or local.name in ("string", "table"))
    }


def _is_from_load(world: World, table: Expression) -> bool:
    root = table
    while isinstance(root, Field):
        root = root.table
    is_shared = isinstance(root, Global) or (isinstance(root, LocalUse) and root.local.function is None)
    return (
        is_shared
        and isinstance(world.program.resolve(table), Table)
        and "__newindex" not in world.program.mentioned
    )


def _run_at_load(world: World) -> set[Function | None]:
    callees: dict[Function | None, list[Function]] = defaultdict(list)
    for _, call, callee in world.program.own_calls:
        callees[call.function].append(callee)
    found: set[Function | None] = set()
    waiting = callees.pop(None, [])
    while waiting:
        found.add(function := waiting.pop())
        waiting += callees.pop(function, ())
    return found
