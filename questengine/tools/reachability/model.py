"""The tables, cut down to what can stand in a player's way."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection
from functools import cached_property

from msgspec.structs import replace

from questengine.content.catalogue import Catalogue, Objective, Quest, index
from questengine.content.conditions import And, Compare, Has, Var
from questengine.rules.index import COLLECT
from questengine.tools.reachability import logic
from questengine.tools.reachability.clauses import Clause, ClauseReader
from questengine.tools.reachability.freedoms import Freedoms
from questengine.tools.reachability.logic import Scalar, Subject, Test


class Model:
    """A subject is free if the game or a script can change it at will; a trait is text fixed at birth."""

    def __init__(self, catalogue: Catalogue, freedoms: Freedoms, whole: Model | None = None) -> None:
        self.catalogue, self.freedoms, self.quests = catalogue, freedoms, catalogue.quests
        self._free: dict[Subject, bool] = {}
        self._spans: dict[str, tuple[float, float]] = {}
        self.earners = index(self.quests.values(), lambda quest: quest.reward_vars)
        reader = ClauseReader(self)
        self.clauses: dict[int, list[Clause]] = {
            id: list(reader.loosened(whole.clauses[id]) if whole else reader.clauses(quest))
            for id, quest in self.quests.items()
        }
        self.opens = {id: And(tuple(c.condition for c in clauses)) for id, clauses in self.clauses.items()}

    def within(self, quests: Collection[int]) -> Model:
        """Some of the quests, with all that the others could do for them taken as given."""
        outer = self.freedoms

        def any_outside(rows: Collection[Quest]) -> bool:
            return any(row.id not in quests for row in rows)

        freedoms = Freedoms(
            lambda item: outer.gives_item(item) or any_outside(self.handlers.get(item, ())),
            lambda name: outer.sets_variable(name) or any_outside(self.earners.get(name, ())),
            lambda quest: quest in self.quests or outer.runs_quest(quest),
            outer.fails_quest,
        )
        return Model(replace(self.catalogue, quests={id: self.quests[id] for id in quests}), freedoms, self)

    def is_free(self, subject: Subject) -> bool:
        if subject not in self._free:
            self._free[subject] = self._is_free(subject)
        return self._free[subject]

    def is_scarce(self, item: int) -> bool:
        return not self.is_free(Has(item))

    def is_unset(self, subject: Subject) -> bool:
        """Whether nothing at all can move it from 0."""
        if isinstance(subject, Has) or self.is_free(subject):
            return False
        if isinstance(subject, Var):
            return subject.name not in self.earners and subject.name not in self.catalogue.settings.vars
        return subject.quest not in self.quests

    def span(self, name: str) -> tuple[float, float]:
        """The least and the most that rewards can make of a variable."""
        if name not in self._spans:
            earners = (quest for quest in self.earners[name] if quest.reward_vars[name])
            totals = [q.reward_vars[name] * (1 if q.repeat == "once" else math.inf) for q in earners]
            self._spans[name] = sum(n for n in totals if n < 0), sum(n for n in totals if n > 0)
        return self._spans[name]

    def trait_of(self, test: Test) -> Var | None:
        sides = (test.left, test.right) if isinstance(test, Compare) else ()
        return next((s for s in sides if isinstance(s, Var) and s.name in self.catalogue.settings.vars), None)

    def trait_values(self, test: Test, trait: Var, wanted: bool) -> frozenset[int]:
        """Which of the trait's samples give the wanted answer."""
        values = enumerate(self.traits[trait])
        return frozenset(n for n, value in values if logic.passes(test, lambda _: value) == wanted)  # noqa: B023

    def can_give_up(self, quest: Quest) -> bool:
        ends = quest.can_abandon or quest.time_limit or quest.fail_on
        return bool(ends) or self.freedoms.fails_quest(quest.id)

    def needs(self, quest: Quest) -> list[Objective]:
        """Its collect objectives that only quests can supply."""
        return [o for o in quest.objectives if o.kind == COLLECT and all(map(self.is_scarce, o.targets))]

    def drops(self, quest: Quest) -> list[Objective]:
        return [
            goal
            for goal in quest.objectives
            if goal.drop_from
            and goal.targets[0] in self._dropped
            and self.is_scarce(goal.targets[0])
            and not fails_on_all(quest, "kill", goal.drop_from)
        ]

    def lent(self, quest: Quest) -> list[int]:
        """The scarce items that a player can come by while on it."""
        return [*filter(self.is_scarce, quest.start_items), *(goal.targets[0] for goal in self.drops(quest))]

    def paid(self, quest: Quest) -> list[int]:
        return list(filter(self.is_scarce, [*quest.reward_items, *quest.reward_choices]))

    def owned(self, quest: Quest) -> list[int]:
        """The scarce items that its ending removes, and that it keeps other endings from removing."""
        targets = (
            item for goal in quest.objectives if goal.kind in (COLLECT, "use") for item in goal.targets
        )
        return list(filter(self.is_scarce, [*quest.start_items, *targets]))

    @cached_property
    def sources(self) -> dict[int, list[Quest]]:
        return index(self.quests.values(), lambda quest: {*self.lent(quest), *self.paid(quest)})

    @cached_property
    def handlers(self) -> dict[int, list[Quest]]:
        return index(self.quests.values(), lambda quest: {*self.owned(quest), *self.paid(quest)})

    @cached_property
    def asked(self) -> dict[Subject, list[tuple[Test, bool]]]:
        found = defaultdict(list)
        for condition in self.opens.values():
            for test, wanted in logic.tests(condition):
                for subject in logic.subjects(test):
                    found[subject].append((test, wanted))
        return dict(found)

    @cached_property
    def traits(self) -> dict[Var, list[Scalar]]:
        return {
            subject: logic.samples(subject, (test for test, _ in asked))
            for subject, asked in self.asked.items()
            if isinstance(subject, Var) and subject.name in self.catalogue.settings.vars
        }

    @cached_property
    def _dropped(self) -> set[int]:
        goals = (goal for quest in self.quests.values() for goal in quest.objectives)
        return {goal.targets[0] for goal in goals if goal.drop_from and goal.drop_chance > 0}

    def _is_free(self, subject: Subject) -> bool:
        if isinstance(subject, Has):
            row = (self.catalogue.items or {}).get(subject.item)
            return row is None or not row.quest_item or self.freedoms.gives_item(subject.item)
        if not isinstance(subject, Var):
            return subject.quest not in self.quests and self.freedoms.runs_quest(subject.quest)
        start, earners = self.catalogue.settings.vars.get(subject.name), self.earners.get(subject.name, ())
        if self.freedoms.sets_variable(subject.name):
            return True
        if start is not None:
            return bool(earners) or not isinstance(start, str)
        # A sum of fractions depends on how it is rounded.
        return any(isinstance(quest.reward_vars[subject.name], float) for quest in earners)


def fails_on_all(quest: Quest, kind: str, targets: Collection[int]) -> bool:
    return (kind, 0) in quest.fail_on or all((kind, target) in quest.fail_on for target in targets)


def self_defeating(quest: Quest) -> list[Objective]:
    """The required objectives whose every report fails the quest."""
    goals = quest.objectives if quest.fail_on else ()
    return [
        o for o in goals if o.kind != COLLECT and not o.optional and fails_on_all(quest, o.kind, o.targets)
    ]


def helpers(model: Model, subject: Subject) -> list[Quest]:
    """The quests that can change it."""
    if isinstance(subject, Has):
        return model.handlers.get(subject.item, [])
    if isinstance(subject, Var):
        return model.earners.get(subject.name, [])
    return [model.quests[subject.quest]] if subject.quest in model.quests else []
