"""Asking Z3 whether the accepts and hand-ins that a quest needs can be put in any order.

Every real way of playing satisfies these formulas, so if nothing does, the quest cannot be finished.
They follow two runs of each quest: its first, and the first to be handed in.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations
from typing import Final, NamedTuple

import z3

from questengine.content.catalogue import Quest
from questengine.content.conditions import (
    Active,
    And,
    Compare,
    Completions,
    Condition,
    Constant,
    Done,
    Has,
    Not,
    Operand,
    Or,
    Var,
)
from questengine.tools.reachability import logic
from questengine.tools.reachability.clauses import Fact
from questengine.tools.reachability.model import Model, self_defeating

EFFORT: Final = 5_000_000  # in Z3's own steps, so that every machine gives the same answer
MAX_TERMS: Final = 100_000
MAX_TO_SHORTEN: Final = 60
RELATIONS: Final = {"==": "=", "~=": "distinct"}


class _TooLarge(Exception):
    pass


class Answer(NamedTuple):
    conflict: list[Fact] | None = None  # facts that rule it out, none of them to spare
    order: tuple[int, ...] = ()  # or else hand-ins that are worth trying


def solve(model: Model, goal: int) -> Answer:
    try:
        formulas = _Formulas(model)
    except _TooLarge:
        return Answer()
    solver = z3.SimpleSolver()
    solver.set(rlimit=EFFORT)
    solver.from_string(formulas.text(goal))
    switches = {z3.Bool(f"fact{number}"): number for number in range(len(formulas.facts))}
    outcome = solver.check(*switches)
    if outcome == z3.sat:
        found = solver.model()
        finished = [quest for quest in model.quests if z3.is_true(found.eval(z3.Bool(f"finished{quest}")))]
        finished.sort(key=lambda quest: found.eval(z3.Real(f"end{quest}"), True).as_fraction())
        return Answer(order=tuple(finished))
    if outcome != z3.unsat:
        return Answer()
    core = sorted(solver.unsat_core(), key=switches.__getitem__)
    # The facts furthest from the goal are the first to go.
    for switch in core[::-1] if len(core) <= MAX_TO_SHORTEN else ():
        rest = [other for other in core if other is not switch]
        if solver.check(*rest) == z3.unsat:
            core = rest
    return Answer([formulas.facts[switches[switch]] for switch in core])


class _Formulas:
    """SMT-LIB text, which Z3 reads far faster than it builds terms from Python. It holds only numbers."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._names: dict[str, str] = {}
        self._lines: list[str] = []
        self._terms = 0
        self.facts: list[Fact] = []
        for id in model.quests:
            self._names |= {f"{name}{id}": "Bool" for name in ("started", "finished")}
            self._names |= {f"{name}{id}": "Real" for name in ("first", "begin", "end")}
            self._lines.append(
                f"(=> finished{id} (and started{id} (<= first{id} begin{id}) (< begin{id} end{id})))"
            )
        for quest in model.quests.values():
            self._add_quest(quest)
        for members in model.catalogue.groups.values():
            for one, other in combinations(members, 2):
                apart = f"(or (< end{one.id} begin{other.id}) (< end{other.id} begin{one.id}))"
                both = f"(=> (and finished{one.id} finished{other.id}) {apart})"
                self._add((one, other), [both, *self._excluded(one, other), *self._excluded(other, one)])

    def text(self, goal: int) -> str:
        declared = (f"(declare-const {name} {sort})" for name, sort in self._names.items())
        return "\n".join([*declared, *(f"(assert {line})" for line in [*self._lines, f"finished{goal}"])])

    def _spend(self) -> None:
        self._terms += 1
        if self._terms > MAX_TERMS:
            raise _TooLarge

    def _add(self, fact: Fact, formulas: Iterable[str]) -> None:
        self._spend()
        self._names[switch := f"fact{len(self.facts)}"] = "Bool"
        self._lines.append(f"(=> {switch} {_all(formulas)})")
        self.facts.append(fact)

    def _add_quest(self, quest: Quest) -> None:
        for clause in self._model.clauses[quest.id]:
            self._add((quest, clause), self._on_accepting(quest, clause.condition))
        if Active(quest.id) in self._model.asked:
            self._lines += self._on_accepting(quest, Not(Active(quest.id)))
        for goal in self._model.needs(quest):
            if not goal.optional:
                held = _any(self._supplied(item, f"end{quest.id}") for item in goal.targets)
                self._add((quest, goal), [f"(=> finished{quest.id} {held})"])
        for goal in self_defeating(quest):
            self._add((quest, goal), [f"(not finished{quest.id})"])

    def _excluded(self, quest: Quest, rival: Quest) -> Iterator[str]:
        if Active(rival.id) in self._model.asked:
            yield from self._on_accepting(quest, Not(Active(rival.id)))
        if rival.repeat == "once":
            yield from self._on_accepting(quest, Not(Done(rival.id)))

    def _on_accepting(self, quest: Quest, condition: Condition) -> Iterator[str]:
        yield f"(=> started{quest.id} {self._holds(condition, f'first{quest.id}')})"
        yield f"(=> finished{quest.id} {self._holds(condition, f'begin{quest.id}')})"

    def _holds(self, condition: Condition, when: str) -> str:
        self._spend()
        if isinstance(condition, And | Or):
            return (_all if isinstance(condition, And) else _any)(
                self._holds(p, when) for p in condition.parts
            )
        if isinstance(condition, Not):
            if isinstance(done := condition.part, Done):  # no two things happen at once
                return f"(or (not finished{done.quest}) (> end{done.quest} {when}))"
            return f"(not {self._holds(condition.part, when)})"
        if isinstance(condition, Done):
            return f"(and finished{condition.quest} (< end{condition.quest} {when}))"
        if isinstance(condition, Active):
            quest = self._model.quests[condition.quest]
            is_open = self._holds(Not(Done(quest.id)), when) if quest.repeat == "once" else "true"
            may = f"(and started{quest.id} (< first{quest.id} {when}) {is_open})"
            return f"(> {self._count(f'active{quest.id}at{when}', may)} 0)"
        if isinstance(condition, Has):
            held = self._count(f"held{condition.item}at{when}", self._supplied(condition.item, when))
            return f"(>= {held} {condition.count})"
        return self._compared(condition, when)

    def _compared(self, test: Compare, when: str) -> str:
        if trait := self._model.trait_of(test):
            self._names[name := f"trait{list(self._model.traits).index(trait)}"] = "Int"
            self._lines.append(f"(and (<= 0 {name}) (< {name} {len(self._model.traits[trait])}))")
            return _any(
                f"(= {name} {value})" for value in sorted(self._model.trait_values(test, trait, True))
            )
        if any(isinstance(getattr(side, "value", 0), str | bool) for side in (test.left, test.right)):
            return str(logic.passes(test, lambda _: 0)).lower()
        relation = RELATIONS.get(test.operator, test.operator)
        return f"({relation} {self._number(test.left, when)} {self._number(test.right, when)})"

    def _number(self, operand: Operand, when: str) -> str:
        if isinstance(operand, Constant):
            value = Fraction(operand.value)
            return f"({'-' if value < 0 else '+'} 0 (/ {abs(value.numerator)} {value.denominator}))"
        if isinstance(operand, Var):
            shares = (
                f"(* {self._number(Constant(quest.reward_vars[operand.name]), when)} "
                f"{self._number(Completions(quest.id), when)})"
                for quest in self._model.earners.get(operand.name, ())
            )
            return f"(+ 0 0 {' '.join(shares)})"
        if (quest := self._model.quests.get(operand.quest)) is None:
            return "0"
        done = self._holds(Done(quest.id), when)
        more = "0" if quest.repeat == "once" else self._count(f"repeats{quest.id}at{when}", done)
        return f"(ite {done} (+ 1 {more}) 0)"

    def _supplied(self, item: int, when: str) -> str:
        return _any(
            f"(and started{source.id} (< first{source.id} {when}))"
            if item in self._model.lent(source)
            else self._holds(Done(source.id), when)
            for source in self._model.sources.get(item, ())
        )

    def _count(self, name: str, above_zero_only_if: str) -> str:
        if name not in self._names:
            self._names[name] = "Int"
            self._lines.append(f"(or (= {name} 0) (and (> {name} 0) {above_zero_only_if}))")
        return name


def _all(formulas: Iterable[str]) -> str:
    return f"(and true {' '.join(formulas)})"


def _any(formulas: Iterable[str]) -> str:
    return f"(or false {' '.join(formulas)})"
