"""IDs and names that refer to nothing."""

import re
from collections.abc import Iterator, Mapping
from typing import Final

from questengine.content.catalogue import Instance, Item, Npc, Quest
from questengine.problems import did_you_mean
from questengine.rules.scripts import EVENT_HOOK, INSTANCE_HOOK, NPC_HOOK, NPC_NAME
from questengine.tools.check.checks.hooks import meant_hooks
from questengine.tools.check.engine_calls import EngineCall
from questengine.tools.check.rule import EXAMPLE_SCRIPT, Finding, Severity, rule
from questengine.tools.check.spelling import Speller
from questengine.tools.check.tree import Global, Literal, Script, Table
from questengine.tools.check.world import World

Place = tuple[Script, int]
ANY_ITEM_GOES: Final = "Lua_Mession_SetItemID"  # the slot is not the bag


class Rows:
    """A table, with advice for an ID that is not in it."""

    def __init__(self, table: str, rows: Mapping[int, Quest | Npc | Item | Instance]) -> None:
        self._table, self._rows, self._speller = table, rows, Speller(rows)

    def advice(self, missing: int) -> str:
        if near := self._speller.nearest(missing):
            return f"did you mean {near} ({self._rows[int(near)].name})?"
        return f"correct the ID, or add a row with id {missing} to {self._table}"


def ids_in_calls(world: World, role: str) -> Iterator[tuple[EngineCall, Place, int]]:
    for call in world.calls:
        for argument in call.with_role(role):
            if type(value := world.program.constant(argument)) is int and value > 0:
                yield call, (call.script, argument.at), value


def ids_in_hooks(world: World, *hooks: re.Pattern[str]) -> Iterator[tuple[Place, int]]:
    """The first definition that names each ID."""
    seen = set()
    for name, script, assignment in world.names.definitions():
        for hook in hooks:
            if (found := hook.fullmatch(name)) and found[1] and found[1] not in seen:
                seen.add(found[1])
                yield (script, assignment.target.at), int(found[1])


@rule("unknown-item", bad="Lua_Mession_GiveItem(p, 3000)", good="Lua_Mession_GiveItem(p, 300)")
def unknown_item(world: World) -> Iterator[Finding]:
    """An item is not in the world's items table. Without that table, any ID goes."""
    if world.catalogue and (items := world.catalogue.items) is not None:
        rows = Rows("items", items)
        for call, place, item in ids_in_calls(world, "item"):
            if item not in items:
                severity: Severity = "warning" if call.function.name == ANY_ITEM_GOES else "error"
                yield Finding(place, f"there is no item {item}", rows.advice(item), severity=severity)


@rule(
    "unknown-npc",
    file=EXAMPLE_SCRIPT,
    bad="function NPC_1010_OnDefault(map, p) end",
    good="function NPC_1001_OnDefault(map, p) end",
)
def unknown_npc(world: World) -> Iterator[Finding]:
    """An NPC is not in the world's npcs table. Without that table, any ID goes."""
    if world.catalogue and (npcs := world.catalogue.npcs) is not None:
        rows, named = Rows("npcs", npcs), list(ids_in_hooks(world, NPC_HOOK, NPC_NAME))
        for call in world.facts.calls_of("Report"):
            target = world.program.constant(argument := call.named("target"))
            if world.program.constant(call.named("kind")) == "talk" and type(target) is int and target > 0:
                named.append(((call.script, argument.at), target))
        for place, npc in named:
            if npc not in npcs:
                # A script that gives it a name means it.
                severity: Severity = "warning" if world.names.exists(f"NPC_{npc}_NAME") else "error"
                yield Finding(
                    place, f"there is no NPC {npc} in the npcs table", rows.advice(npc), severity=severity
                )


@rule("unknown-instance", bad="Lua_Mession_CreateInstance(8)", good="Lua_Mession_CreateInstance(7)")
def unknown_instance(world: World) -> Iterator[Finding]:
    """An instance is not in the instances table."""
    if world.catalogue:
        rows = Rows("instances", world.catalogue.instances)
        named = [(place, instance) for _, place, instance in ids_in_calls(world, "instance")]
        for place, instance in [*named, *ids_in_hooks(world, INSTANCE_HOOK)]:
            if instance not in world.catalogue.instances:
                yield Finding(place, f"there is no instance {instance}", rows.advice(instance))


@rule("unknown-event", bad="Lua_Mession_Events(p, 999)", good="Lua_Mession_Events(p, 200001)")
def unknown_event(world: World) -> Iterator[Finding]:
    """A script or a trigger names an event that has no `Event_<id>_Request` function."""
    speller = Speller(event for _, event in ids_in_hooks(world, EVENT_HOOK))
    meant = meant_hooks(world)
    for _, place, event in ids_in_calls(world, "event"):
        if not world.names.exists(name := f"Event_{event}_Request") and name not in meant:
            advice = speller.suggest(event) or "write it in lua/events, or correct the ID"
            yield Finding(place, f"no script defines {name}", advice)


@rule(
    "unknown-objective",
    bad='print(Lua_Mession_GetProgress(p, 1, "wolfs"))',
    good='print(Lua_Mession_GetProgress(p, 1, "wolves"))',
)
def unknown_objective(world: World) -> Iterator[Finding]:
    """A quest has no objective with that key."""
    quests = world.catalogue.quests if world.catalogue else {}
    for call, _, quest in ids_in_calls(world, "quest"):
        for argument in call.with_role("objective") if quest in quests else ():
            key, keys = world.program.constant(argument), [each.key for each in quests[quest].objectives]
            if isinstance(key, str) and key and key not in keys:
                advice = did_you_mean(key, keys) or f"it has {', '.join(keys) or 'none'}"
                yield Finding(
                    (call.script, argument.at), f'quest {quest} has no objective "{key}"', advice, quest
                )


@rule(
    "unknown-option-function",
    bad='Lua_Mession_Option(p, "Trade", "Smith_Trad")',
    good='Lua_Mession_Option(p, "Trade", "Smith_Trade")',
    beside={"lua/npc/trade.lua": "function Smith_Trade(map, p) end\n"},
)
def unknown_option_function(world: World) -> Iterator[Finding]:
    """An option names a function that is not a global function of any script."""
    for call in world.calls:
        for argument in call.with_role("function"):
            name = world.program.constant(argument)
            if not isinstance(name, str) or not name:
                continue
            if not world.names.exists(name):
                is_local = name in call.script.local_names
                advice = "remove the word local from it" if is_local else world.names.advice(name)
            elif isinstance(world.program.resolve(Global(0, name)), Literal | Table):
                advice = "that global is not a function"
            else:
                continue
            message = f"there is no global function {name}"
            yield Finding(
                (call.script, argument.at), message, advice or f"write function {name}(map, p) ... end"
            )
