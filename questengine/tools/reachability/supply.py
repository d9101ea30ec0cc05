"""What could ever come about if nothing got in anything else's way. What is left out is out of reach."""

from collections import defaultdict
from collections.abc import Iterator

from questengine.content.catalogue import Objective, Quest
from questengine.content.conditions import Active, And, Compare, Completions, Condition, Has, Or, Var
from questengine.tools.reachability import logic
from questengine.tools.reachability.clauses import Clause
from questengine.tools.reachability.logic import Subject
from questengine.tools.reachability.model import Model, self_defeating


class Supply:
    def __init__(self, model: Model) -> None:
        self._model = model
        self.possible: set[Subject] = set()  # those that can be other than 0
        self.order: list[int] = []  # the quests that may be finishable, each after what it needs
        waiting: dict[Subject, list[Quest]] = defaultdict(list)
        for quest in model.quests.values():
            for subject in dict.fromkeys(wants(model, quest)):
                waiting[subject].append(quest)
        # A stack keeps each chain together, so that the walker has the least to go back over.
        stack = list(model.quests.values())[::-1]
        while stack:
            for subject in self._yield_of(stack.pop()):
                if subject not in self.possible:
                    self.possible.add(subject)
                    stack += reversed(waiting.get(subject, ()))

    def closed_by(self, quest: Quest) -> list[Clause]:
        return [clause for clause in self._model.clauses[quest.id] if not self.allows(clause.condition)]

    def starved_of(self, quest: Quest) -> list[Objective]:
        needs = (goal for goal in self._model.needs(quest) if not goal.optional)
        return [goal for goal in needs if self.possible.isdisjoint(map(Has, goal.targets))]

    def allows(self, condition: Condition) -> bool:
        if isinstance(condition, And | Or):
            return (all if isinstance(condition, And) else any)(map(self.allows, condition.parts))
        [(test, wanted)] = logic.tests(condition)
        if not self.possible.isdisjoint(logic.subjects(test)) or self._model.trait_of(test):
            return True
        return logic.passes(test, lambda _: 0) == wanted

    def _yield_of(self, quest: Quest) -> Iterator[Subject]:
        if Completions(quest.id) in self.possible or self.closed_by(quest):
            return
        yield Active(quest.id)
        yield from map(Has, self._model.lent(quest))
        if not self.starved_of(quest) and not self_defeating(quest):
            self.order.append(quest.id)
            yield from map(Has, self._model.paid(quest))
            yield from map(Var, quest.reward_vars)
            yield Completions(quest.id)


def wants(model: Model, quest: Quest) -> Iterator[Subject]:
    """What playing other quests could help it with."""
    for test, wanted in logic.tests(model.opens[quest.id]):
        if wanted or isinstance(test, Compare):
            yield from logic.subjects(test)
    yield from (Has(item) for goal in model.needs(quest) for item in goal.targets)
