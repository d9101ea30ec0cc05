"""What the content as it is now would put to sleep, for the players in a database."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Final

from msgspec import Struct

from questengine.content import Catalogue
from questengine.content.catalogue import Source
from questengine.content.rows import problem_at
from questengine.problems import Problem, did_you_mean
from questengine.rules.scripts import Hooks
from questengine.script.host import Global

if TYPE_CHECKING:
    from questengine.store.database import Database

CODES: Final = {
    "dormant-quest": "Players are on a quest that has no row any more.\n\n"
    "Their runs take no slot, cannot fail and cannot be handed in. They are whole when the row returns.",
    "dormant-objective": "Players are on a quest that has lost an objective, or changed its key.\n\n"
    "What they did under the old key is kept, but counts only if the key returns.",
    "dormant-timer": "Players have a timer whose event or quest is gone.\n\n"
    "It waits, and fires once what it needs has returned.",
    "dormant-menu": "Players have a menu open with an option that leads nowhere now.\n\n"
    "Picking it is refused as stale_option. Their next click replaces the menu.",
}
MOST_SUGGESTIONS: Final = 20  # each is a search through every function


class Dormancy(Struct):
    """Numbers of players."""

    database: str
    players: int
    affected: int  # with any of the four
    quest: int
    objective: int
    timer: int
    menu: int

    def __str__(self) -> str:
        among = f"of the {_players(self.players)} in {self.database} would be left with"
        if not self.affected:
            return f"None {among} a dormant quest, objective, timer or menu."
        return (
            f"{self.affected:,} {among} something dormant: {self.quest:,} with a quest, "
            f"{self.objective:,} with an objective, {self.timer:,} with a timer, {self.menu:,} with a menu."
        )


def find_dormancy(
    catalogue: Catalogue, loaded: Mapping[str, Global], database: Database
) -> tuple[Dormancy, list[Problem]]:
    """The totals, and a warning for each cause, with the most players first."""
    from questengine.store import census  # slow to import, and a plain `check` needs only CODES

    hooks = Hooks({name: 0 for name, found in loaded.items() if found.lua_type == "function"}, {})
    found = census.take(database, set(_known(catalogue, hooks)))
    counts = (found.players.get(kind, 0) for kind in ("all", "any", "quest", "objective", "timer", "menu"))
    problems = []
    for rank, loss in enumerate(found.losses):
        source, quest, cause, advice = _explain(loss.cause, catalogue, hooks, rank < MOST_SUGGESTIONS)
        who = f"{_players(loss.players)} ({'such as ' * (loss.players > 1)}ID {loss.example})"
        message = f"{who} would be left with a dormant {loss.kind}: {cause}"
        at = problem_at(f"dormant-{loss.kind}", source, 0, message, advice)
        problems.append(Problem(at.code, at.file, at.line, at.message, advice, 0, "warning", quest))
    return Dormancy(database.name, *counts), problems


def _known(catalogue: Catalogue, hooks: Hooks) -> Iterator[str]:
    """All that stored state may lean on, as the census words it."""
    yield from (f"event {event}" for event in hooks.events)
    yield from (f"function {name}" for name in hooks.functions)
    for quest in catalogue.quests.values():
        yield f"quest {quest.id}"
        yield from (f"objective {quest.id} {objective.key}" for objective in quest.objectives)
        yield from (f"accept {quest.id} {npc} 0" for npc in quest.givers)
        for npc in quest.enders:
            yield from (f"submit {quest.id} {npc} {choice}" for choice in (0, *quest.reward_choices))


def _explain(
    cause: str, catalogue: Catalogue, hooks: Hooks, suggests: bool
) -> tuple[Source, int | None, str, str]:
    """Where to look, the quest that is meant, what is gone and what to do."""
    word, _, named = cause.partition(" ")
    if word in ("event", "function"):
        name = f"Event_{named}_Request" if word == "event" else named
        nearest = did_you_mean(name, hooks.functions) if suggests and word == "function" else ""
        advice = f"keep {name} until nobody is waiting on it" + f"; {nearest}" * bool(nearest)
        return Source("lua"), None, f"no script defines {name}", advice
    number, _, rest = named.partition(" ")
    quest = catalogue.quests.get(int(number))
    if quest is None:
        advice = "to retire a quest, keep its row and give it a `requires` that nobody meets"
        return Source("data"), int(number), f"quest {number} has no row", advice
    if word == "objective":
        advice = "progress is stored by key: to reword an objective, change its text and keep its key"
        return quest.source, quest.id, f"quest {quest.id} has no objective {rest!r}", advice
    npc, choice = map(int, rest.split())
    if word == "submit" and npc in quest.enders:
        gone = f"quest {quest.id} no longer offers the reward {choice}"
    else:
        gone = f"NPC {npc} no longer {'gives' if word == 'accept' else 'takes back'} quest {quest.id}"
    return quest.source, quest.id, gone, "their next click replaces the menu"


def _players(count: int) -> str:
    return f"{count:,} player{'s' * (count != 1)}"
