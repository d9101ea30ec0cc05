"""A quest's `after` and `requires`, less whatever the game or a script can always arrange."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import TYPE_CHECKING, Final, NamedTuple, TypeAlias

from questengine.content.catalogue import Objective, Quest
from questengine.content.conditions import And, Compare, Completions, Condition, Done, Var
from questengine.tools.reachability import logic
from questengine.tools.reachability.logic import Subject, Test

if TYPE_CHECKING:
    from questengine.tools.reachability.model import Model

# Past this many in one clause, taking them out one by one could take exponential time.
MAX_ENTANGLED: Final = 8


class Clause(NamedTuple):
    """One thing that accepting a quest asks."""

    written: Condition
    condition: Condition
    is_after: bool = False


# A quest, and one of its clauses, one of its objectives, or a rival in its group.
Fact: TypeAlias = tuple[Quest, Clause | Objective | Quest]


class ClauseReader:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._simplified: dict[str, Condition] = {}

    def clauses(self, quest: Quest) -> Iterator[Clause]:
        for earlier in map(Done, quest.after):
            is_plain = earlier.quest in self._model.quests
            yield Clause(
                earlier, earlier if is_plain else self._simplify(earlier, self._free_in(earlier)), True
            )
        if quest.requires is None:
            return
        # Parts that ask about one free subject must hold for the same value of it.
        bundles: list[tuple[dict[Subject, None], list[Condition]]] = []
        for part in quest.requires.parts if isinstance(quest.requires, And) else (quest.requires,):
            free, parts = self._free_in(part), [part]
            for other in [bundle for bundle in bundles if not free.keys().isdisjoint(bundle[0])]:
                bundles.remove(other)
                free, parts = other[0] | free, other[1] + parts
            bundles.append((free, parts))
        for free, parts in bundles:
            written = And(tuple(parts)) if parts[1:] else parts[0]
            if (condition := self._simplify(written, free)) != logic.TRUE:
                yield Clause(written, condition)

    def loosened(self, clauses: Iterable[Clause]) -> Iterator[Clause]:
        """A larger model's clauses, with each test of what is free in this one taken as passed."""
        for clause in clauses:
            condition = logic.rewritten(
                clause.condition,
                lambda test, wanted: logic.TRUE if self._free_in(test) else logic.signed(test, wanted),
            )
            if condition != logic.TRUE:
                yield clause._replace(condition=condition)

    def _free_in(self, condition: Condition) -> dict[Subject, None]:
        return {
            s: None
            for test, _ in logic.tests(condition)
            for s in logic.subjects(test)
            if self._model.is_free(s)
        }

    def _simplify(self, written: Condition, free: Collection[Subject]) -> Condition:
        if (text := str(written)) not in self._simplified:
            given = set(list(free)[MAX_ENTANGLED:])
            condition = logic.rewritten(
                written,
                lambda test, wanted: (
                    self._settle(test, wanted) if given.isdisjoint(logic.subjects(test)) else logic.TRUE
                ),
            )
            for subject in list(free)[:MAX_ENTANGLED]:
                condition = logic.without(condition, subject)
            self._simplified[text] = condition
        return self._simplified[text]

    def _settle(self, test: Test, wanted: bool) -> Condition:
        """The test in its simplest form."""
        changing = [subject for subject in logic.subjects(test) if not self._model.is_unset(subject)]
        if not changing:
            return logic.truth(logic.passes(test, lambda _: 0) == wanted)
        if len(set(logic.subjects(test))) > 1:
            is_given = self._model.trait_of(test) or any(map(self._model.is_free, changing))
            return logic.TRUE if is_given else logic.signed(test, wanted)
        subject = changing[0]
        if (
            isinstance(subject, Var)
            and subject.name in self._model.earners
            and not self._model.is_free(subject)
        ):
            least, most = self._model.span(subject.name)
            numbers = (n for n in logic.samples(subject, [test]) if not isinstance(n, str | bool))
            if all(logic.passes(test, lambda _: min(max(n, least), most)) != wanted for n in numbers):  # noqa: B023
                return logic.FALSE
        if (
            isinstance(subject, Completions)
            and isinstance(test, Compare)
            and subject.quest in self._model.quests
        ):
            counts = (
                [0, 1]
                if self._model.quests[subject.quest].repeat == "once"
                else logic.samples(subject, [test])
            )
            never, *later = (logic.passes(test, lambda _: count) == wanted for count in counts)  # noqa: B023
            if len(set(later)) == 1:
                return (
                    logic.truth(never) if never == later[0] else logic.signed(Done(subject.quest), not never)
                )
        return logic.signed(test, wanted)
