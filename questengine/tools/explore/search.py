"""Trying every move in every state, as far as some parts of the world can tell states apart."""

from collections.abc import Callable, Collection, Hashable, Iterator
from heapq import heappop, heappush
from typing import Final

from msgspec.structs import replace

from questengine.tools.explore.choices import choices
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.links import FAR
from questengine.tools.explore.moves import MISSION, Move, Part, Spot
from questengine.tools.explore.states import STATE, changed

FEWEST_DICE: Final = 4
MOST_DICE: Final = 300


def bearing_on(ground: Ground, start: Spot, roots: Collection[Part], supplied: bool = True) -> list[Part]:
    """The parts that matter to the roots from `start` on. With `supplied`, the game's gifts have no past."""
    states, rows = ground.go(start), ground.survey.tables.quests

    def distance(part: Part) -> int:
        """A quest that is done matters little if it can be done again, and not at all if it cannot."""
        if part[0] == "quest" and states.completions(part[1]):
            return FAR if part[1] in rows and rows[part[1]].repeat == "once" else 1
        return FAR * (supplied and ground.survey.supplies(part))

    parts = ground.links.closure(roots, distance)
    if MISSION in parts and states.player.mission:
        parts["quest", states.player.mission] = FAR
    return list(parts)


class Search:
    """Yields each new state, with the ground still in it. States that show a value for the first time go
    first; among the rest, turns alternate between the nearest and the one with most achieved.
    """

    def __init__(
        self,
        ground: Ground,
        start: Spot,
        parts: Collection[Part],
        budget: int,
        *,
        glancing: Collection[Part] = (),
        allowed: Callable[[Move], bool] = lambda _: True,
        on_move: Callable[[Spot], None] = lambda _: None,
    ) -> None:
        """`budget` is in moves. The `glancing` parts are played too, but only while they show new values."""
        self.exhausted = False
        self.key: tuple[Hashable, ...] = ()  # of the state last yielded
        self._ground, self._start, self._budget = ground, start, budget
        self._played = dict.fromkeys((*parts, *glancing))
        self._told_apart = [part for part in parts if part[0] in STATE]
        self._glancing, self._allowed, self._on_move = bool(glancing), allowed, on_move
        self._dice = min(max(budget // 8, FEWEST_DICE), MOST_DICE)
        self._values: set[Hashable] = set()
        self._telling: dict[Hashable, list[int]] = {}
        self._pruned, self._is_sure = False, True

    def prune(self) -> None:
        """Do not go on from the state last yielded."""
        self._pruned = True

    def __iter__(self) -> Iterator[Spot]:
        ground, start = self._ground, self._start
        origin = ground.go(start).key(self._told_apart)
        seen, expanded, spots = {origin}, set[int](), [start]
        queues: list[list[tuple[bool, int, float, int]]] = [[(False, 0, 0.0, 0)], [(False, 0, 0.0, 0)]]
        while len(expanded) < len(spots):
            if self._budget <= 0:
                return
            queue = queues[len(expanded) % 2]
            while (number := heappop(queue)[-1]) in expanded:
                pass
            expanded.add(number)
            for spot in self._successors(spots[number]):
                self.key = key = ground.go(spot).key(self._told_apart)
                novel = self._is_novel(spot, key)
                if key in seen and not (novel and self._glancing):
                    continue
                seen.add(key)
                self._pruned = False
                yield spot
                if not self._pruned:
                    achieved, tie = sum(map(_worth, key[1:])), ground.random.random()
                    heappush(queues[0], (not novel, spot.depth, len(spots), len(spots)))
                    heappush(queues[1], (False, -2 * achieved - novel, tie, len(spots)))
                    spots.append(spot)
        self.exhausted = self._is_sure

    def _successors(self, spot: Spot) -> Iterator[Spot]:
        for move in filter(self._allowed, choices(self._ground, spot, self._played)):
            self._budget -= 1
            after = self._ground.make(spot, move)
            for each in self._outcomes(spot, move, after) if self._ground.rolled else [after]:
                if each:
                    self._on_move(each)
                    yield each

    def _outcomes(self, spot: Spot, move: Move, first: Spot | None) -> list[Spot | None]:
        """Roll many dice once for what a script reads, and from then on only those that differed."""
        ground, part = self._ground, self._ground.last_tried.part
        reads = [each for each in ground.links.reads[part] if each[0] in STATE]
        setting = (repr(move), ground.go(spot).key(reads))
        self._is_sure &= self._dice == MOST_DICE
        if setting not in self._telling:
            lowest = ground.random.randrange(1, 1000)
            self._telling[setting] = [*sorted(ground.lucky[part]), *range(lowest, lowest + self._dice)]
        else:
            self._budget -= len(self._telling[setting])
        outcomes = {first and ground.go(first).key(self._told_apart): first}
        for dice in self._telling[setting]:
            after = ground.make(spot, replace(move, dice=dice))
            outcomes.setdefault(after and ground.states.key(self._told_apart), after)
        self._telling[setting] = [each.move.dice for each in outcomes.values() if each and each is not first]
        return list(outcomes.values())

    def _is_novel(self, spot: Spot, key: tuple[Hashable, ...]) -> bool:
        known = len(self._values)
        self._values.update(enumerate(key))
        if self._glancing:
            self._values.update((part, self._ground.states.value(part)) for part in changed(spot.log()))
            if spot.menu:  # one that was seen before may lead somewhere new now
                self._values.add((key[0], next((at for at in spot.backwards() if not at.menu), None)))
        return len(self._values) > known


def _worth(value: Hashable) -> int:
    if isinstance(value, tuple) and len(value) > 2:
        return 4 if value[1] else {"active": 1, "ready": 2}.get(value[0], 0)
    return value not in (None, 0, "''")
