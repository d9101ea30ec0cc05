"""Quests that no player can ever finish."""

from collections import Counter
from collections.abc import Callable, Iterator

from questengine.tools.check.facts import PREFIX, Possible
from questengine.tools.check.rule import Finding, rule
from questengine.tools.check.tree import Constant, LocalUse
from questengine.tools.check.world import World
from questengine.tools.reachability import Freedoms, Reachability, analyse


@rule(
    "unreachable",
    file="data/quests_north.csv",
    bad="id,name,givers,after,requires\n2,Bears,1002,1,not done(1)",
    good="id,name,givers,after,requires\n2,Bears,1002,1,not done(2)",
)
def unreachable(world: World) -> Iterator[Finding]:
    """No player can ever finish a quest, whatever they do and in whatever order.

    The game is taken to supply any report, any item that is not a `quest_item`, and any value of a
    variable under [vars], though text such as a race stays the same for one player. Whatever a script
    might give or set is taken as given too.
    """
    if world.catalogue is None:
        return
    for id, found in reachability(world).unreachable.items():
        quest = world.catalogue.quests[id]
        message = f"quest {id} ({quest.name}) can never be finished: {found.reason}"
        yield Finding(quest.source, message, found.help, id)


def reachability(world: World) -> Reachability:
    """Empty if a table is broken."""
    return analyse(world.catalogue, _freedoms(world)) if world.catalogue else Reachability()


def _freedoms(world: World) -> Freedoms:
    facts, handed_on = world.facts, _handed_on(world)
    # A game's own function that is given a player could do anything to them.
    is_open = not world.knows_all_functions or any(call.with_role("player") for call in facts.plugin_calls)

    def may(functions: str, *arguments: Possible) -> Callable[[Constant], bool]:
        names = [PREFIX + name for name in functions.split()]
        anything = is_open or any(name.startswith(start) for name in names for start in handed_on)
        return lambda value: anything or any(value in each for each in arguments)

    spent = (call.named("name") for call in facts.calls_of("SpendVar"))
    return Freedoms(
        may("GiveItem", facts.items_given),
        may("SetVar AddVar SpendVar", facts.variables_set, Possible(world.program, spent)),
        may("Accept SetID", facts.quests_accepted),
        may("Fail", facts.quests_given_up),
    )


def _handed_on(world: World) -> set[str]:
    """Names, or their beginnings, of engine functions that may be called out of sight, as by `pcall`."""
    names = {word for word in world.unread_words if word.startswith(PREFIX)}
    for script in world.scripts:
        called = {call.callee for call in script.calls}
        aliases = Counter(callee.local for callee in called if isinstance(callee, LocalUse))
        called.update(
            local.value
            for local, calls in aliases.items()
            if local.value and calls == local.reads and not local.reassigned
        )
        names.update(read.name for read in script.reads if read not in called)
        names.update(str(literal.value) for literal in script.literals)
    return {name for name in names if name.startswith(PREFIX.rstrip("_"))}
