"""What is read but never written, and said but never heard."""

from collections.abc import Iterator

from questengine.content.catalogue import Catalogue, Quest, Trigger
from questengine.content.conditions import Var, walk
from questengine.rules.index import COLLECT, Index
from questengine.tools.check.facts import Possible
from questengine.tools.check.rule import Finding, rule
from questengine.tools.check.spelling import Speller
from questengine.tools.check.world import World

DECLARE = "if the game sets it, declare it under [vars] in questengine.toml"


@rule(
    "unset-variable",
    "warning",
    bad='print(Lua_Mession_GetVar(p, "glod"))',
    good='print(Lua_Mession_GetVar(p, "gold"))',
)
def unset_variable(world: World) -> Iterator[Finding]:
    """A script or a `requires` cell reads a variable that nothing sets or declares, so it is always 0.

    A script, a quest's `reward_vars` or `[vars]` in questengine.toml must name it.
    """
    facts = world.facts
    if catalogue := world.catalogue:
        declared = {
            *catalogue.settings.vars,
            *(name for quest in catalogue.quests.values() for name in quest.reward_vars),
        }
        of_players = _Variables(world, "variable", facts.variables_set, declared, DECLARE)
        yield from of_players.in_calls("GetVar SpendVar")
        yield from of_players.in_tables(catalogue)
    for scope, setters in (("World", facts.world_variables_set), ("Instance", facts.instance_variables_set)):
        shared = _Variables(
            world, f"{scope.lower()} variable", setters, set(), f"set it with Lua_Mession_Set{scope}Var"
        )
        yield from shared.in_calls(f"Get{scope}Var")


@rule(
    "unheard-report",
    "warning",
    bad='Lua_Mession_Report(p, "kil", 101)',
    good='Lua_Mession_Report(p, "kill", 101)',
)
def unheard_report(world: World) -> Iterator[Finding]:
    """A script reports something that no objective, drop, `fail_on` or trigger waits for."""
    calls = world.facts.calls_of("Report")
    if world.catalogue is None or not calls:
        return
    index = Index(world.catalogue)
    speller = Speller(index.kinds)
    for call in calls:
        kind, target = (world.program.constant(call.named(name)) for name in ("kind", "target"))
        if not isinstance(kind, str) or not kind or (kind := kind.lower()) in index.any_target:
            continue
        if kind not in index.kinds:
            advice = speller.suggest(kind) or "give an objective or a trigger that kind"
            if kind == COLLECT:
                advice = "a collect objective counts the bag, so use Lua_Mession_GiveItem"
            yield Finding(
                (call.script, call.named("kind").at), f'nothing waits for a "{kind}" report', advice
            )
        elif type(target) is int and (kind, target) not in index.listeners:
            message = f'nothing waits for a "{kind}" report with target {target}'
            yield Finding(
                (call.script, call.named("target").at), message, "correct it, or add it to some targets"
            )


class _Variables:
    """Those of players, of the world, or of instances."""

    def __init__(self, world: World, noun: str, setters: Possible, declared: set[str], advice: str) -> None:
        self._world, self._noun, self._setters, self._declared, self._advice = (
            world,
            noun,
            setters,
            declared,
            advice,
        )
        self._speller = Speller(declared | setters.values)

    def in_calls(self, functions: str) -> Iterator[Finding]:
        for call in self._world.facts.calls_of(functions):
            name = self._world.program.constant(argument := call.named("name"))
            if isinstance(name, str) and name and self._is_unset(name):
                yield Finding((call.script, argument.at), *self._complaint(name))

    def in_tables(self, catalogue: Catalogue) -> Iterator[Finding]:
        """Once for each variable: a `level` that is not declared may be in every row."""
        reported = set()
        rows: list[Quest | Trigger] = [*catalogue.quests.values(), *catalogue.triggers]
        for row in rows:
            for node in walk(row.requires) if row.requires else ():
                if isinstance(node, Var) and node.name not in reported and self._is_unset(node.name):
                    reported.add(node.name)
                    message, advice = self._complaint(node.name)
                    yield Finding(row.source, f"column requires: {message}", advice, getattr(row, "id", None))

    def _is_unset(self, name: str) -> bool:
        return name not in self._declared and not self._setters.likely(name, self._world.facts.loose)

    def _complaint(self, name: str) -> tuple[str, str]:
        return f'nothing sets the {self._noun} "{name}", so it is always 0', self._speller.suggest(
            name
        ) or self._advice
