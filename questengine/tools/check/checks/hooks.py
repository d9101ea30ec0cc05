"""Functions that are meant for the engine to call, and that it never will, or not like that."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Final

from questengine.rules.scripts import INSTANCE_HOOKS, NPC_HOOK, NPC_NAME, QUEST_HOOKS
from questengine.tools.check.checks.players import MAP_NAME
from questengine.tools.check.names import is_hook
from questengine.tools.check.rule import EXAMPLE_SCRIPT, Finding, rule
from questengine.tools.check.tree import Function, Global, Script
from questengine.tools.check.world import World

ENDINGS: Final = {
    "NPC": ("OnDefault", "NAME"),
    "Event": ("Request",),
    "Quest": QUEST_HOOKS,
    "Instance": INSTANCE_HOOKS,
}
PARTS: Final = re.compile(r"([A-Za-z]{3,9})(?:_*0*([0-9]{1,19}))?(?:_*([A-Za-z]\w{0,30}))?")


@rule(
    "misspelt-hook",
    file=EXAMPLE_SCRIPT,
    bad="function NPC_1001_OnDefualt(map, p) end",
    good="function NPC_1001_OnDefault(map, p) end",
)
def misspelt_hook(world: World) -> Iterator[Finding]:
    """A name is nearly a hook's and no script uses it, so nothing will ever call it."""
    for name, place, meant in _misspelt(world):
        advice = f"did you mean {meant[0]}?" if len(meant) == 1 else f"the hooks are {', '.join(meant)}"
        yield Finding(place, f"{name} is not a name that the engine looks for", advice)


@rule(
    "hidden-hook",
    file=EXAMPLE_SCRIPT,
    bad="local function NPC_1001_OnDefault(map, p) end",
    good="function NPC_1001_OnDefault(map, p) end",
)
def hidden_hook(world: World) -> Iterator[Finding]:
    """A hook is local, or lies in a file of lua/lib that nothing requires, so the engine cannot see it."""
    for script in world.scripts:
        for local in script.locals:
            if not local.reads and local.value and (is_hook(local.name) or NPC_NAME.fullmatch(local.name)):
                message = f"{local.name} is local, so the engine cannot see it"
                yield Finding((script, local.at), message, "remove the word local")
    for name, script, assignment in world.names.definitions():
        if script.file in world.names.unrequired and is_hook(name):
            message = f"{name} will never be called: a file in lua/lib is loaded only if a script requires it"
            yield Finding((script, assignment.target.at), message, "move the file to lua/npc or lua/events")


@rule(
    "hook-parameters",
    "warning",
    file=EXAMPLE_SCRIPT,
    bad="function Quest_1_OnAccept(map, p) end",
    good="function Quest_1_OnAccept(p, quest) end",
)
def hook_parameters(world: World) -> Iterator[Finding]:
    """A hook expects a map, or more values, than the engine gives it.

    Only an NPC's hooks and the functions behind options are given the map.
    """
    for name, (script, function) in world.names.functions.items():
        if not is_hook(name) or not function.parameters:
            continue
        given = _given_to(name)
        written = [parameter.name for parameter in function.parameters]
        expects_map = given[0] != "map" and MAP_NAME.fullmatch(written[0])
        expects_more = "..." not in given and written[len(given) :] and name not in world.program.mentioned
        if expects_map or expects_more:
            message = f"{name} is given ({', '.join(given)}), not ({', '.join(written)})"
            yield Finding(
                (script, function.at), message, f"write {name}({', '.join(given).removesuffix(', ...')})"
            )


@rule(
    "duplicate-function",
    "warning",
    file=EXAMPLE_SCRIPT,
    bad="function Quest_1_OnAccept(p) end\nfunction Quest_1_OnAccept(p) end",
    good="function Quest_1_OnAccept(p) end\nfunction Quest_1_OnSubmit(p) end",
)
def duplicate_function(world: World) -> Iterator[Finding]:
    """One file defines a global function twice, so the first is lost."""
    for script in world.scripts:
        kept = {each.value.name for each in script.locals if isinstance(each.value, Global)}
        first_at: dict[str, int] = {}
        for each in script.assignments:
            target = each.target
            if not (each.outermost and isinstance(target, Global) and isinstance(each.value, Function)):
                continue
            if first_at.setdefault(target.name, target.at) != target.at and target.name not in kept:
                message = f"this replaces the {target.name} of line {script.place(first_at[target.name])[0]}"
                yield Finding((script, target.at), message, "rename one, or put the two together")


def meant_hooks(world: World) -> set[str]:
    """Those that are already reported as misspelt or hidden, and so need not be missed elsewhere."""
    hidden = {local.name for script in world.scripts for local in script.locals if not local.reads}
    return {
        *hidden,
        *world.program.definitions,
        *(hook for _, _, meant in _misspelt(world) for hook in meant),
    }


def _misspelt(world: World) -> Iterator[tuple[str, tuple[Script, int], list[str]]]:
    for name, script, assignment in world.names.definitions():
        if name not in world.program.mentioned and name not in world.unread_words:
            meant = _corrections(name, isinstance(assignment.value, Function))
            if meant := [hook for hook in meant if not world.names.exists(hook)]:
                yield name, (script, assignment.target.at), meant


def _given_to(hook: str) -> tuple[str, ...]:
    if hook.startswith("NPC_"):
        return ("map", "p") if hook.endswith("_OnDefault") else ("map", "p", "...")
    if hook.startswith("Instance_"):
        return ("run", "reason") if hook.endswith("_OnClose") else ("p", "run")
    return ("p", "quest") if hook.startswith("Quest_") else ("p", "...")


def _corrections(name: str, is_function: bool) -> list[str]:
    found, custom = PARTS.fullmatch(name), NPC_HOOK.fullmatch(name)
    if not found or NPC_NAME.fullmatch(name) or (custom[2] == "OnDefault" if custom else is_hook(name)):
        return []
    family, number, ending = _nearest(found[1], ENDINGS, 0.75), found[2], found[3] or ""
    if not family:
        return []
    start = "Quest_" if family == "Quest" and not number else f"{family}_{number or '<id>'}_"
    endings = [each for each in ENDINGS[family] if (each != "NAME") == is_function]
    if meant := _nearest(ending, endings, 0.85):
        return [start + meant] if number or family == "Quest" or ending == "OnDefault" else []
    if not is_function or not (number or name.startswith("Quest_")):
        return []
    if family == "NPC":  # any On... is a hook that the game may call
        return [f"{start}On{ending[2:]}"] if re.match("[Oo]n[A-Z]", ending) else []
    looks_like_hook = re.match("On[A-Z]", ending) or (family == "Event" and not ending)
    return [start + each for each in endings] if looks_like_hook else []


def _nearest(word: str, known: Iterable[str], cutoff: float) -> str:
    in_lower_case = {each.lower(): each for each in known}
    matches = get_close_matches(word.lower(), in_lower_case, n=1, cutoff=cutoff)
    return in_lower_case[matches[0]] if matches else ""
