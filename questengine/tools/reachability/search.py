"""Trying every way to play a few quests, for what depends on counts, on abandoning or on a full log."""

from collections import Counter, deque
from collections.abc import Iterator
from typing import Any, TypeAlias

from questengine.content.catalogue import Objective
from questengine.content.conditions import Completions, Constant, Has, Var, walk
from questengine.rules.index import COLLECT
from questengine.tools.reachability import logic
from questengine.tools.reachability.model import Model
from questengine.tools.reachability.player import PLENTY, Player

Move: TypeAlias = tuple[Any, ...]  # a method of Player, and its arguments
State: TypeAlias = frozenset[tuple[Any, Any]]


class Search:
    def __init__(self, model: Model, goal: int) -> None:
        self._model, self._goal, self._player = model, model.quests[goal], Player(model)
        self._ceilings, self._worth_losing = self._item_ceilings(), self._items_worth_losing()
        self._bounds = {subject: self._bound(subject) for subject in model.asked}
        self.steps = 0
        self.path: list[Move] | None = None  # a way to finish the goal
        self.is_exhausted = False  # there is none
        self.short_of: list[Objective] | None = None  # the fewest left unmet; None if it is never accepted

    def run(self, steps: int) -> None:
        player = self._player
        came_from: dict[State, tuple[State, Move] | None] = {frozenset(): None}
        queue = deque(came_from)
        while queue and self.steps < steps:
            player.state = dict(state := queue.popleft())
            if self._goal.id in player.running:
                unmet = player.unmet(self._goal)
                self.short_of = min(unmet, self.short_of or unmet, key=len)
                if not unmet:
                    self.path = [(Player.hand_in, self._goal)]
                    while step := came_from[state]:
                        state = step[0]
                        self.path.insert(0, step[1])
                    return
            for move in list(self._moves()):
                self.steps += 1
                if move[0](player, *move[1:]):
                    if (reached := self._state()) not in came_from:
                        came_from[reached] = state, move
                        queue.append(reached)
                    player.rewind(0)
        self.is_exhausted = not queue

    def _moves(self) -> Iterator[Move]:
        model, player = self._model, self._player
        for quest in model.quests.values():
            if quest.id in player.running:
                yield from ((Player.hand_in, quest, item) for item in quest.reward_choices or [0])
                yield from ((Player.loot, quest, goal) for goal in model.drops(quest))
                yield from ((Player.advance, quest), (Player.give_up, quest))
            elif not player.is_barred(quest):
                self.steps += 1
                yield from (
                    (Player.accept, quest, n) for n, _ in enumerate(player.ways(model.opens[quest.id]))
                )
        for item in self._worth_losing:
            if held := player[Has(item)]:
                yield Player.lose, item, min(held - 1, self._ceilings[item])

    def _state(self) -> State:
        """Counts that no test can tell apart are made the same, so that repeating comes to an end."""
        player = self._player
        for key in [key for key, _ in player.trail]:
            if isinstance(key, Has) and player[key] > self._ceilings[key.item]:
                player[key] = PLENTY
            elif isinstance(key, Completions | Var) and abs(player[key]) > (
                bound := self._bounds.get(key, 0)
            ):
                player[key] = bound if player[key] > 0 else -bound
        return frozenset(player.state.items())

    def _bound(self, subject: logic.Subject) -> int:
        asked = [test for test, _ in self._model.asked[subject]]
        earners = self._model.earners.get(subject.name, ()) if isinstance(subject, Var) else ()
        goes_both_ways = len({quest.reward_vars[str(subject)] > 0 for quest in earners}) > 1
        if goes_both_ways or any(len(logic.subjects(test)) > 1 for test in asked):
            return PLENTY
        constants = (node.value for test in asked for node in walk(test) if isinstance(node, Constant))
        return 1 + max((int(abs(each)) for each in constants if not isinstance(each, str)), default=0)

    def _item_ceilings(self) -> Counter[int]:
        """More than this of an item can only have come from repeating."""
        ceilings: Counter[int] = Counter()
        for quest in self._model.quests.values():
            for amounts in (quest.start_items, quest.reward_items, quest.reward_choices):
                ceilings.update(amounts)
            for goal in quest.objectives:
                ceilings.update(dict.fromkeys(goal.targets if goal.kind == COLLECT else (), goal.count))
            for test, _ in logic.tests(self._model.opens[quest.id]):
                ceilings.update({test.item: test.count} if isinstance(test, Has) else {})
        return ceilings

    def _items_worth_losing(self) -> list[int]:
        """Having fewer helps only with `not has`, or to steer what is dropped or taken."""
        asked = (pair for pairs in self._model.asked.values() for pair in pairs)
        items = {test.item for test, wanted in asked if isinstance(test, Has) and not wanted}
        for quest in self._model.quests.values():
            for goal in quest.objectives:
                if goal.kind == COLLECT and (goal.optional or goal.targets[1:]):
                    items.update(filter(self._model.is_scarce, goal.targets))
        return sorted(items)
