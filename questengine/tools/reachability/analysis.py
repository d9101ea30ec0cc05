"""Settling each quest by the cheapest means that can."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Final

from msgspec import Struct

from questengine.content.catalogue import Catalogue
from questengine.content.conditions import Active, Completions, Has
from questengine.tools.reachability.freedoms import Freedoms
from questengine.tools.reachability.model import Model, helpers
from questengine.tools.reachability.reasons import Reasons, Unreachable
from questengine.tools.reachability.search import Search
from questengine.tools.reachability.supply import Supply, wants
from questengine.tools.reachability.walker import Walker

# Effort is counted in steps, never in seconds, so that every machine gives the same answer.
SHORT_WALK: Final = 400
LONG_WALK: Final = 400_000
ONE_SEARCH: Final = 150_000
NEAR: Final = 16  # quests
SMALL_SEARCHES: Final = (2, 4, 8, 16)  # quests: the fewer that rule it out, the shorter the reason
SOLVER_STEPS_PER_QUEST: Final = 20
BUDGET: Final = 1_500_000  # for all that goes beyond a short walk and a look at the nearest quests


class Reachability(Struct, frozen=True):
    """A table quest that is in neither can be finished, as far as the tables go."""

    unreachable: Mapping[int, Unreachable] = {}
    undecided: frozenset[int] = frozenset()  # neither finished nor ruled out within the budget


def analyse(catalogue: Catalogue, freedoms: Freedoms, budget: int = BUDGET) -> Reachability:
    return _Analysis(Model(catalogue, freedoms), budget).run()


class _Analysis:
    def __init__(self, model: Model, budget: int) -> None:
        self._model, self._budget = model, budget
        self._supply, self._walker = Supply(model), Walker(model)
        self._reasons = Reasons(model, self._supply)

    def run(self) -> Reachability:
        quests, possible = self._model.quests, self._supply.possible
        lacking = [id for id in quests if Completions(id) not in possible]
        unreachable = dict(self._reasons.of_the_unsupplied(lacking)) if lacking else {}
        undecided = set()
        for id in self._supply.order:
            verdict = (unreachable and self._reasons.of_a_lack(quests[id])) or self._settle(id)
            if isinstance(verdict, Unreachable):
                unreachable[id] = verdict
                possible.discard(Completions(id))
                if self._supply.closed_by(quests[id]):
                    possible.discard(Active(id))
            elif not verdict:
                undecided.add(id)
        return Reachability({id: unreachable[id] for id in quests if id in unreachable}, frozenset(undecided))

    def _settle(self, id: int) -> Unreachable | bool:
        """Why it cannot be finished, or else whether it was."""
        if self._walker.finish(id, SHORT_WALK) or Walker(self._model).finish(id, SHORT_WALK):
            return True
        near = list(islice(self._around(id), NEAR + 1))
        if verdict := self._solve(near[:NEAR], len(near) <= NEAR):
            return verdict
        if len(near) > NEAR and self._walk(id):
            return True
        if self._budget <= 0:
            return False
        everything = list(self._around(id))
        for size in SMALL_SEARCHES:
            if size < len(everything) and (verdict := self._search(everything[:size], False)):
                return verdict
        for size in sorted({min(NEAR * 4, len(everything)), len(everything)}) if near[NEAR:] else ():
            self._budget -= size * SOLVER_STEPS_PER_QUEST
            if self._budget > 0 and (verdict := self._solve(everything[:size], size == len(everything))):
                return verdict
        return self._walk(id) or self._search(everything, True)

    def _walk(self, id: int) -> bool:
        before = self._walker.steps
        finished = self._walker.finish(id, min(LONG_WALK, self._budget))
        self._budget -= self._walker.steps - before
        return finished

    def _solve(self, quests: list[int], is_everything: bool) -> Unreachable | bool:
        from questengine.tools.reachability import timeline

        answer = timeline.solve(self._model.within(dict.fromkeys(quests)), quests[0])
        if answer.conflict is not None:
            return self._reasons.of_a_conflict(quests[0], answer.conflict)
        if is_everything:
            self._walker.follow(answer.order, SHORT_WALK * len(quests))
        return bool(self._walker.player[Completions(quests[0])])

    def _search(self, quests: list[int], is_everything: bool) -> Unreachable | bool:
        search = Search(self._model.within(dict.fromkeys(quests)), quests[0])
        search.run(min(ONE_SEARCH if is_everything else ONE_SEARCH // 5, self._budget))
        self._budget -= search.steps
        if search.is_exhausted:
            return self._reasons.of_a_search(quests[0], quests, search.short_of)
        if search.path is None or not is_everything:
            return False
        # Playing it through confirms it, and lets the quests that come next carry on from there.
        self._walker.restart()
        for move, *arguments in search.path:
            move(self._walker.player, *arguments)
        return bool(self._walker.player[Completions(quests[0])])

    def _around(self, id: int) -> Iterator[int]:
        """The quest, then all that could help to finish it, nearest first."""
        model, found, seen, asked = self._model, [id], {id}, set()
        yield id
        for quest in map(model.quests.__getitem__, found):
            # What it collects can decide what drops for it, even where the game could supply that instead.
            mixed = (Has(item) for goal in model.drops(quest) for item in goal.targets)
            for subject in (*wants(model, quest), *mixed):
                for other in helpers(model, subject) if subject not in asked else ():
                    if other.id not in seen:
                        seen.add(other.id)
                        found.append(other.id)
                        yield other.id
                asked.add(subject)
