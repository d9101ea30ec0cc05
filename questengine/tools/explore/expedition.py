"""The order of the searches: straight for each quest, then ever wider around scripts and risks."""

from collections.abc import Hashable
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from typing import Final

from questengine.tools.explore.dead_ends import DeadEnds
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.loops import Loops
from questengine.tools.explore.moves import MISSION, Part, Spot
from questengine.tools.explore.planner import Planner
from questengine.tools.explore.search import Search, bearing_on
from questengine.tools.explore.states import STATE
from questengine.tools.scenarios.names import Names

FIRST_BUDGET: Final = 150  # moves for one search
GROWTH: Final = 4
GLANCE: Final = 40
FEW: Final = 20


class Expedition:
    def __init__(self, ground: Ground, names: Names) -> None:
        self.dead_ends, self.loops = DeadEnds(ground, names), Loops(ground, names)
        self.searched: set[int] = set()  # the quests that have had a search of their own
        self._ground, self._budget = ground, FIRST_BUDGET
        self._planner = Planner(ground, self._search_for)
        self._exhausted: dict[Hashable, Hashable] = {}  # each finished search, and what it then knew
        self._hopeless: set[tuple[Spot, int]] = set()
        self._order = self._in_order()
        self._complete = True

    def run(self, patience: float) -> bool:
        """Returns whether every search came to its end. Raises OutOfTime.

        It gives up after `patience` moves with nothing new, once a search may take a tenth of them.
        """
        ground = self._ground
        for quest in self._order:
            if quest not in ground.finished:
                Planner(ground).finish(ground.base(quest), quest)
        for door in ground.survey.doors:
            self._glance(ground.root, door)
        quiet_since = 0
        while True:
            known, self._complete = self._knowledge(), True
            self._round()
            if self._knowledge() == known and self._complete:
                return not self.dead_ends.undecided
            if ground.news > known[0]:
                quiet_since = ground.moves
            elif min(ground.moves - quiet_since, 10 * self._budget) > patience:
                return False
            self._budget *= 1 if self._complete else GROWTH

    def _knowledge(self) -> tuple[int, int]:
        links = self._ground.links
        return self._ground.news, sum(map(len, (*links.reads.values(), *links.writers.values())))

    def _round(self) -> None:
        ground = self._ground
        self._hopeless.clear()
        self._ripple()
        for quest in self._order:
            if quest not in ground.finished:
                base = ground.base(quest)
                if not self._planner.finish(base, quest) and base is not ground.root:
                    self._planner.finish(ground.root, quest)
                self._ripple()
                self.searched.add(quest)
        for way, gains in list(ground.gains.items()):
            starts = dict.fromkeys(gains.values())
            for gained in starts:
                parts = bearing_on(ground, gained, [way], supplied=False)
                if self.loops.is_worth_a_look(way) and self._is_open(name := ("loop", way, gained), parts):
                    self._close(name, parts, self.loops.look(way, gained, parts, self._budget // len(starts)))
        ends = set(ground.finished.values())
        for quest in list(ground.finished):
            self._sweep(quest, ends)
        for door in ground.survey.doors:
            for start in dict.fromkeys((ground.root, self._furthest(door))):
                self._wander(door, start)
        self._ripple()

    def _ripple(self) -> None:
        """Show each value that a part has had to each script that reads it."""
        ground, links = self._ground, self._ground.links
        while ground.fresh or links.fresh:
            if links.fresh:
                reader, part = links.fresh.pop()
                pairs = [(spot, reader) for spot in ground.firsts.get(part, {}).values()]
            else:
                part, spot = ground.fresh.popleft()
                pairs = [(spot, reader) for reader in (part, *links.readers.get(part, ()))]
            for spot, reader in pairs:
                if reader in links.scripted and (part != MISSION or self._may_care(reader, spot)):
                    self._glance(spot, reader)

    def _may_care(self, reader: Part, spot: Spot) -> bool:
        """Whether a script may know this mission. In a large world, most only see that there is one."""
        ground = self._ground
        if len(ground.links.readers[MISSION]) <= FEW or _npc(reader) == _npc(spot.part):
            return True
        files = ground.survey.files_with.get(ground.go(spot).player.mission, ())
        return any(reader in ground.links.files[file] for file in files)

    def _glance(self, start: Spot, way: Part) -> None:
        reads = [part for part in self._ground.links.reads[way] if part[0] in STATE]
        state = ("glance", way, self._ground.go(start).key(reads), way[0] in STATE and id(start))
        if state not in self._exhausted:
            self._exhausted[state] = None
            for _ in Search(self._ground, start, [way, *reads], GLANCE):
                pass

    def _search_for(self, start: Spot, quest: int) -> Spot | None:
        ground = self._ground
        if (start, quest) in self._hopeless:
            return None
        before = ground.go(start).completions(quest)
        search = Search(ground, start, bearing_on(ground, start, [("quest", quest)]), self._budget)
        end = next((spot for spot in search if ground.states.completions(quest) > before), None)
        if end is None:
            self._hopeless.add((start, quest))
            self._complete &= search.exhausted
        return end

    def _sweep(self, quest: int, ends: set[Spot]) -> None:
        ground, start = self._ground, self._ground.finished[quest]
        # From just after the last other hand-in on the way there.
        trail = (spot for spot in start.backwards() if spot is not start)
        start = next((spot for spot in trail if spot in ends), ground.root)
        parts = bearing_on(ground, start, [("quest", quest)])
        if self.dead_ends.is_at_risk(quest, parts) and self._is_open(("sweep", quest), parts):
            self._close(("sweep", quest), parts, self.dead_ends.sweep(quest, start, parts, self._budget))

    def _wander(self, door: Part, start: Spot) -> None:
        parts = bearing_on(self._ground, start, [door])
        name = ("wander", frozenset(parts), start)
        if self._is_open(name, parts) and self._exhausted.get((name, "budget")) != self._budget:
            self._exhausted[name, "budget"] = self._budget
            search = Search(self._ground, start, parts, self._budget)
            for _ in search:
                pass
            self._close(name, parts, search.exhausted)
        else:
            self._complete &= not self._is_open(name, parts)

    def _is_open(self, name: Hashable, parts: list[Part]) -> bool:
        return self._exhausted.get(name) != self._scope(parts)

    def _close(self, name: Hashable, parts: list[Part], exhausted: bool) -> None:
        self._complete &= exhausted
        if exhausted:
            self._exhausted[name] = self._scope(parts)

    def _scope(self, parts: list[Part]) -> Hashable:
        landmarks = self._ground.survey.landmarks.of_scripts
        return len(parts), sum(len(landmarks.get(part, ())) for part in parts)

    def _furthest(self, door: Part) -> Spot:
        ground = self._ground
        quests = [key for kind, key in ground.links.reads[door] if kind == "quest"]
        spots = [ground.started[quest] for quest in quests if quest in ground.started]
        return max(spots, key=lambda spot: spot.depth, default=ground.root)

    def _in_order(self) -> list[int]:
        """Each quest after those that it needs."""
        survey = self._ground.survey
        order = TopologicalSorter({quest: survey.before(quest) for quest in survey.quests})
        with suppress(CycleError):  # it still gives all that lie before the circle
            order.prepare()
        found: list[int] = []
        while ready := order.get_ready():
            found += ready
            order.done(*ready)
        return list(dict.fromkeys([*found, *survey.quests]))


def _npc(way: Part) -> object:
    return way[1][0] if way[0] == "hook" else way[1]
