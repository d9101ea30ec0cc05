"""Showing that a quest can be finished by finishing it. This settles nearly every quest, in one pass."""

from collections.abc import Generator, Iterable
from typing import Any, Final, TypeAlias

from questengine.content.catalogue import Quest
from questengine.content.conditions import Active, And, Compare, Completions, Condition, Done, Has, Not, Or
from questengine.tools.reachability import logic
from questengine.tools.reachability.model import Model, helpers
from questengine.tools.reachability.player import Player

# Yields each errand that it depends on, and is sent whether that worked. Chains are too long to recurse.
Errand: TypeAlias = Generator[Any, bool, bool]

MAX_REPEATS: Final = 2000


class Walker:
    """Goes straight for what a quest needs. Failing proves nothing."""

    def __init__(self, model: Model) -> None:
        self.model, self.player = model, Player(model)
        self.steps = 0
        self._marks = [0]  # where the trail stood after each success
        self._tried: set[tuple[str, int]] = set()

    def finish(self, quest: int, steps: int) -> bool:
        """Carry on from where the player stands, or else from further and further back."""
        limit, back = self.steps + steps, 1
        while not self._run(self._finish(self.model.quests[quest]), limit):
            if not self.player.trail or self.steps >= limit:
                return False
            del self._marks[max(len(self._marks) - back, 1) :]
            self.player.rewind(self._marks[-1])
            self.steps += back
            back *= 2
        self._marks.append(len(self.player.trail))
        return True

    def follow(self, quests: Iterable[int], steps: int) -> None:
        """Start afresh, and finish what can be finished of these, in order."""
        self.restart()
        limit = self.steps + steps
        for quest in quests:
            self._run(self._finish(self.model.quests[quest]), limit)

    def restart(self) -> None:
        self.player.rewind(0)
        self._marks = [0]

    def _run(self, errand: Errand, limit: int) -> bool:
        self._tried.clear()
        stack = [(errand, len(self.player.trail))]
        answer: Any = None
        while stack:
            if self.steps >= limit:
                self.player.rewind(stack[0][1])
                return False
            try:
                stack.append((stack[-1][0].send(answer), len(self.player.trail)))
                answer = None
                self.steps += 1
            except StopIteration as stopped:
                answer, mark = stopped.value, stack.pop()[1]
                if not answer:
                    self.player.rewind(mark)
        return bool(answer)

    def _once(self, purpose: str, quest: Quest, errand: Errand) -> Errand:
        """Refuses an errand that is under way or has failed, which keeps cycles and retries out."""
        if (purpose, quest.id) in self._tried:
            return False
        self._tried.add((purpose, quest.id))
        if worked := (yield from errand):
            self._tried.remove((purpose, quest.id))
        return worked

    def _finish(self, quest: Quest) -> Errand:
        return bool(self.player[Completions(quest.id)]) or (
            yield self._once("finish", quest, self._play(quest))
        )

    def _play(self, quest: Quest, wanted: int = 0) -> Errand:
        player = self.player
        if quest.id not in player.running and not (yield from self._once("start", quest, self._start(quest))):
            return False
        for _ in self.model.needs(quest):
            self._loot(quest)
            for goal in player.unmet(quest)[:1]:
                missing = goal.count - sum(player[Has(item)] for item in goal.targets)
                for item in goal.targets:
                    if (
                        yield self._obtain(item, player[Has(item)] + (missing if missing > 0 else goal.count))
                    ):
                        break
        return player.hand_in(quest, wanted if wanted in quest.reward_choices else 0)

    def _start(self, quest: Quest) -> Errand:
        player = self.player
        if player.accept(quest):
            return True
        if player.is_barred(quest) or not (yield self._meet(self.model.opens[quest.id])):
            return False
        if rival := player["taken", quest.group]:
            player.give_up(self.model.quests[rival])
        return player.accept(quest)

    def _loot(self, quest: Quest) -> None:
        for goal in self.model.drops(quest) if quest.id in self.player.running else ():
            self.player.advance(quest)
            self.player.loot(quest, goal)

    def _meet(self, condition: Condition) -> Errand:
        player = self.player
        if player.assume(condition):
            return True
        if isinstance(condition, And | Or):
            is_all = isinstance(condition, And)
            for part in sorted(condition.parts, key=self._urgency):
                if (yield self._meet(part)) != is_all:
                    return not is_all
            return is_all
        [(test, wanted)] = logic.tests(condition)
        if isinstance(test, Compare):
            return (yield self._earn(condition, test))
        if isinstance(test, Has):
            return (
                (yield self._obtain(test.item, test.count))
                if wanted
                else player.lose(test.item, test.count - 1)
            )
        quest = self.model.quests[test.quest]
        if isinstance(test, Done):
            return wanted and (yield self._finish(quest))
        if wanted:
            return (yield self._once("start", quest, self._start(quest)))
        return player.give_up(quest) or (yield self._once("finish", quest, self._play(quest)))

    def _obtain(self, item: int, count: int) -> Errand:
        player = self.player
        for source in self.model.sources.get(item, ()):
            if item in self.model.lent(source):
                if source.id not in player.running:
                    yield self._once("start", source, self._start(source))
                self._loot(source)
            for _ in range(MAX_REPEATS if item in self.model.paid(source) else 0):
                held = player[Has(item)]
                if held >= count or not (yield self._once("finish", source, self._play(source, item))):
                    break
                if player[Has(item)] <= held:
                    break
            if player[Has(item)] >= count:
                return True
        return False

    def _earn(self, condition: Condition, test: Compare) -> Errand:
        """Hand in whatever brings the two sides closer."""
        player = self.player
        for quest in (each for subject in logic.subjects(test) for each in helpers(self.model, subject)):
            for _ in range(MAX_REPEATS):
                mark, before = len(player.trail), self._gap(test)
                if not (yield self._once("finish", quest, self._play(quest))):
                    break
                if player.assume(condition):
                    return True
                if self._gap(test) >= before:
                    player.rewind(mark)
                    break
        return False

    def _gap(self, test: Compare) -> float:
        left, right = (getattr(side, "value", self.player[side]) for side in (test.left, test.right))
        return 0 if isinstance(left, str) or isinstance(right, str) else float(abs(left - right))

    def _urgency(self, condition: Condition) -> int:
        """First what cannot be mended, and last what other errands would spoil."""
        test = condition.part if isinstance(condition, Not) else condition
        if isinstance(test, Compare) and self.model.trait_of(test):
            return 0
        if isinstance(condition, Not):
            return 0 if isinstance(test, Done) else 4
        return {Done: 1, Active: 3, Has: 3}.get(type(test), 2)
