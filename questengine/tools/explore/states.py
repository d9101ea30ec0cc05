"""The player's state, with differences that no rule or script can tell apart left out."""

from bisect import bisect
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, Final

from questengine.engine.rehearsal import Rehearsal
from questengine.rules import variables
from questengine.state import changes
from questengine.state.model import ACTIVE, READY, Menu
from questengine.state.player import Player
from questengine.tools.explore.moves import BAG, CLOCK, DAY, HOUR, INSIDE, MISSION, PLAYER, Part
from questengine.tools.explore.survey import Survey
from questengine.tools.scenarios.steps import START

STATE: Final = frozenset(("quest", "item", "var", "world", "timer", "mission", "bag", "clock", "instance"))
KINDS: Final = {changes.QUEST: "quest", changes.ITEM: "item", changes.VAR: "var", changes.WORLD_VAR: "world"}
AGES: Final = (-7 * DAY, -DAY, 0, HOUR, DAY, 7 * DAY, 31 * DAY)


class States:
    """Looks at wherever the rehearsal is now."""

    def __init__(self, survey: Survey, rehearsal: Rehearsal) -> None:
        self._rehearsal, self._turn, self._landmarks = rehearsal, rehearsal.turn, survey.landmarks
        self._first_day = self._turn.calendar.today(START)
        clocked = survey.world.facts.calls_of("Now Today")
        compared = (value for call in clocked for value in survey.landmarks.compared[call.script.file])
        self.dates = sorted({each for each in compared if type(each) is int and START < each < 2 * START})
        self._keeps_hours = any(b"%" in call.script.source for call in clocked)

    @property
    def player(self) -> Player:
        return self._turn.players[PLAYER]

    def completions(self, quest: int) -> int:
        entry = self.player.quests.get(quest)
        return entry.completions if entry else 0

    def key(self, parts: Iterable[Part]) -> tuple[Hashable, ...]:
        return (menu_key(self.player.menu), *map(self.value, parts))

    def value(self, part: Part) -> Hashable:
        (kind, key), player, now = part, self.player, self._rehearsal.mark.now
        if kind == "quest":
            run = player.quests.get(key)
            if run is None:
                return None
            progress = tuple(run.progress.values()) if run.state in (ACTIVE, READY) else ()
            times = min(run.completions, self._landmarks.ceiling(part) - 1)
            return run.state, times, run.item, progress, run.returns_at > now, tuple(run.withheld.items())
        if kind == "item":
            return min(player.items.get(key, 0), self._landmarks.ceiling(part))
        if kind == "var":
            return self._plain(part, variables.get(self._turn, player, key))
        if kind == "world":
            return self._plain(part, variables.get_world(self._turn, key))
        if kind == "timer":
            return repr([timer.args for timer in player.timers.values() if timer.event == key][:2] or "")
        if part == MISSION:
            return player.mission
        if part == BAG:
            return len(player.items) >= (self._turn.settings.bag_slots or 0)
        if part == CLOCK:
            hour = (now // HOUR % 24 // 3, now // DAY % 7) if self._keeps_hours else now >= START + DAY
            return hour, bisect(self.dates, now)
        inside = self._turn.get_shared(changes.INSTANCE, player.instance) if player.instance else None
        return inside and (inside.instance, repr(inside.vars))

    def _plain(self, part: Part, value: Any) -> Hashable:
        if type(value) not in (int, float):
            return repr(value)
        now = self._rehearsal.mark.now
        # A stored Now() or Today() matters by how long ago it is.
        if START - 31 * DAY <= value <= now + 366 * DAY:
            return "time", sum(now - value >= age for age in AGES)
        if value >= self._first_day > self._landmarks.ceiling(part):
            days = self._turn.calendar.today(now) - value
            if days > -366:
                return "day", sum(days * DAY >= age for age in AGES)
        ceiling = self._landmarks.ceiling(part)
        clamped: float = max(min(value, ceiling), -ceiling)
        return clamped


def menu_key(menu: Menu | None) -> Hashable:
    """Without the labels, which may show any number."""
    return menu and (
        menu.npc,
        *((each.function, each.args and repr(each.args), each.quest, each.page) for each in menu.options),
    )


def changed(log: Iterable[changes.Record]) -> Iterator[Part]:
    for _, kind, key, old, new in log:
        if kind in KINDS:
            yield KINDS[kind], key
            if kind == changes.QUEST and old.current != new.current:
                yield MISSION
        elif kind == changes.TIMER and (new or old).event:
            yield "timer", (new or old).event
        elif kind == changes.INSTANCE:
            yield INSIDE
