"""Going straight for a table quest, the way that its rows say."""

import math
from collections.abc import Callable
from typing import Final

from questengine.content import conditions as c
from questengine.content.catalogue import Quest
from questengine.engine.commands import Accept, Submit, TakeItem
from questengine.rules.conditions import holds
from questengine.state.model import READY
from questengine.tools.explore import moves
from questengine.tools.explore.choices import make_room, supply, towards
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.landmarks import stated_values
from questengine.tools.explore.moves import PLAYER, Move, Spot, one

MOST_NESTED: Final = 40
MOST_REPEATS: Final = 1000

Fallback = Callable[[Spot, int], Spot | None]


class Planner:
    """Each method gives the spot where its work is done, or None."""

    def __init__(self, ground: Ground, fallback: Fallback = lambda *_: None) -> None:
        """`fallback` finishes a quest that the tables alone do not lead through."""
        self._ground, self._survey, self._fallback = ground, ground.survey, fallback
        self._rows = ground.survey.tables.quests
        self._underway: list[int] = []

    def finish(self, spot: Spot, quest: int) -> Spot | None:
        """Hand the quest in once more, after whatever it needs."""
        if quest in self._underway or len(self._underway) > MOST_NESTED:
            return None
        self._underway.append(quest)
        try:
            row, before = self._rows.get(quest), self._ground.go(spot).completions(quest)
            qualified = self._qualify(spot, row) if row else spot
            accepted = qualified and row and self._accept(qualified, row, before)
            done = self._complete(accepted, row, before) if accepted and row else None
            return done or self._fallback(qualified or spot, quest)
        finally:
            self._underway.pop()

    def _qualify(self, start: Spot, row: Quest) -> Spot | None:
        spot: Spot | None = start
        if row.id in self._ground.go(start).player.running:
            return start
        for earlier in self._chain(start, row):
            if spot and not self._ground.go(spot).completions(earlier):
                spot = self.finish(spot, earlier)
        return spot and self._make(spot, row.requires, True) if row.requires else spot

    def _chain(self, spot: Spot, row: Quest) -> list[int]:
        """What is left of the quests before it, earliest first. A chain may be longer than Python's stack."""
        states, order, seen = self._ground.go(spot), [], {row.id}
        stack = [(row.id, iter(self._survey.before(row.id)))]
        while stack:
            earlier = next((q for q in stack[-1][1] if q not in seen and not states.completions(q)), None)
            if earlier is None:
                order.append(stack.pop()[0])
            else:
                seen.add(earlier)
                stack.append((earlier, iter(self._survey.before(earlier))))
        return order[:-1]

    def _make(self, spot: Spot, condition: c.Condition, wanted: bool) -> Spot | None:
        """Make a condition true, or false."""
        ground = self._ground
        if self._holds(spot, condition) == wanted:
            return spot
        if isinstance(condition, c.Not):
            return self._make(spot, condition.part, not wanted)
        if isinstance(condition, c.And | c.Or):
            if isinstance(condition, c.Or) == wanted:
                parts = sorted(condition.parts, key=self._is_shunned)
                return next(filter(None, (self._make(spot, part, wanted) for part in parts)), None)
            reached: Spot | None = spot
            for part in condition.parts * 2:  # meeting one may undo another
                reached = reached and self._make(reached, part, wanted)
            return reached
        if isinstance(condition, c.Done):
            return self.finish(spot, condition.quest) if wanted else None
        if isinstance(condition, c.Active):
            row = self._rows.get(condition.quest)
            if not wanted or row is None or row.id in self._underway:
                return None if wanted else self.finish(spot, condition.quest)
            self._underway.append(row.id)
            try:
                qualified = self._qualify(spot, row)
            finally:
                self._underway.pop()
            return qualified and self._accept(qualified, row, ground.go(qualified).completions(row.id))
        if isinstance(condition, c.Has) and not wanted:
            held = ground.go(spot).player.items[condition.item]
            return ground.make(spot, one(("item", condition.item), TakeItem(PLAYER, condition.item, held)))
        return self._bring_about(spot, condition, wanted)

    def _bring_about(self, spot: Spot, condition: c.Condition, wanted: bool) -> Spot | None:
        ground = self._ground
        for part, value in stated_values(condition):
            for move in list(supply(ground, ground.go(spot).player, part, value)):
                if (after := ground.make(spot, move)) and self._holds(after, condition) == wanted:
                    return after
        # What the game cannot give is earned: by the quests that pay it, as often as they allow.
        for part in dict.fromkeys(part for part, _ in stated_values(condition)):
            for kind, quest in [part] if part[0] == "quest" else list(ground.links.writers[part]):
                for _ in range(MOST_REPEATS if kind == "quest" and self._pays(quest, part) else 0):
                    if not (after := self.finish(spot, quest)):
                        break
                    if self._holds(spot := after, condition) == wanted:
                        return spot
        return None

    def _pays(self, quest: int, part: moves.Part) -> bool:
        row, (kind, key) = self._rows.get(quest), part
        return row is not None and (kind == "quest" or key in row.reward_items or key in row.reward_vars)

    def _is_shunned(self, condition: c.Condition) -> bool:
        """Whether it hands in a quest that shuts out one of those under way."""
        if not isinstance(condition, c.Done):
            return False
        group = self._rows[condition.quest].group if condition.quest in self._rows else ""
        rows = [self._rows[quest] for quest in self._underway if quest in self._rows]
        nodes = (node for row in rows if row.requires for node in c.walk(row.requires))
        return c.Not(condition) in nodes or any(group and row.group == group for row in rows)

    def _holds(self, spot: Spot, condition: c.Condition) -> bool:
        return holds(self._ground.game.turn, self._ground.go(spot).player, condition)

    def _accept(self, spot: Spot, row: Quest, before: int) -> Spot | None:
        ground = self._ground

        def is_on(spot: Spot) -> bool:
            return row.id in ground.go(spot).player.running or ground.states.completions(row.id) > before

        last = ground.go(spot).player.quests.get(row.id)
        if last and last.returns_at > spot.mark.now and not is_on(spot):
            spot = ground.make(spot, moves.wait(math.ceil(last.returns_at - spot.mark.now))) or spot
        by_game = [one(("quest", row.id), Accept(PLAYER, row.id))] * self._survey.game_accepts(row.id)
        return self._talk(spot, row, [*map(self._survey.click, row.givers), *by_game], is_on)

    def _complete(self, spot: Spot, row: Quest, before: int) -> Spot | None:
        ground = self._ground
        for goal in row.objectives:
            for _ in range(0 if goal.optional else min(goal.count + 2, MOST_REPEATS)):
                player = ground.go(spot).player
                if row.id not in player.running or not (tries := list(towards(self._survey, player, goal))):
                    break
                spot = ground.make(self._with_room(spot, row), tries[0]) or spot
        run = ground.go(spot).player.running.get(row.id)
        openings = list(map(self._survey.click, row.enders))
        if self._survey.game_submits(row.id):
            openings = [one(("quest", row.id), Submit(PLAYER, row.id, next(iter(row.reward_choices), None)))]
        openings *= run is not None and run.state == READY
        return self._talk(spot, row, openings, lambda spot: ground.go(spot).completions(row.id) > before)

    def _talk(
        self, spot: Spot, row: Quest, openings: list[Move], is_through: Callable[[Spot], bool]
    ) -> Spot | None:
        """Try each opening, and follow the quest's pages from there."""
        if is_through(spot):
            return spot
        for opening in openings:
            reached = self._ground.make(self._with_room(spot, row), opening)
            for _ in range(len(row.accept_talk) + len(row.complete_talk) + 3):
                if reached is None or is_through(reached):
                    break
                page = [
                    each for each in (reached.menu.options if reached.menu else ()) if each.quest == row.id
                ]
                reached = self._ground.make(reached, moves.pick(page[0])) if page else None
            if reached and is_through(reached):
                return reached
        return None

    def _with_room(self, spot: Spot, row: Quest) -> Spot:
        ground = self._ground
        if not self._survey.tables.settings.bag_slots:
            return spot
        player = ground.go(spot).player
        kept = {("item", item) for item in player.items if not self._survey.supplies(("item", item))}
        kept.update(ground.links.reads["quest", row.id])
        return ground.follow(spot, list(make_room(self._survey, player, kept))) or spot
