"""Conditions with `not` only on their tests, and with what the game controls taken out."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import Final, TypeAlias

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
    Or,
    Var,
    walk,
)
from questengine.rules.conditions import compare

Scalar: TypeAlias = bool | int | float | str
Test: TypeAlias = Compare | Done | Active | Has
# What a test looks at. Has(item) stands for the count of the item.
Subject: TypeAlias = Var | Completions | Active | Has

TRUE: Final = And(())
FALSE: Final = Or(())


def truth(value: bool) -> Condition:
    return TRUE if value else FALSE


def joined(kind: type[And] | type[Or], parts: Iterable[Condition]) -> Condition:
    kept: dict[str, Condition] = {}  # by text, since Python takes 1 and true for the same
    for part in parts:
        if isinstance(part, kind):
            kept.update((repr(each), each) for each in part.parts)
        elif isinstance(part, And | Or) and not part.parts:
            return part
        else:
            kept[repr(part)] = part
    return next(iter(kept.values())) if len(kept) == 1 else kind(tuple(kept.values()))


def rewritten(
    condition: Condition, change: Callable[[Test, bool], Condition], wanted: bool = True
) -> Condition:
    """`change` is given each test, and the answer that is wanted of it."""
    if isinstance(condition, Not):
        return rewritten(condition.part, change, not wanted)
    if isinstance(condition, And | Or):
        kind = And if isinstance(condition, And) == wanted else Or
        return joined(kind, (rewritten(part, change, wanted) for part in condition.parts))
    return change(condition, wanted)


def signed(test: Test, wanted: bool) -> Condition:
    return test if wanted else Not(test)


def tests(condition: Condition, wanted: bool = True) -> Iterator[tuple[Test, bool]]:
    if isinstance(condition, Not):
        yield from tests(condition.part, not wanted)
    elif isinstance(condition, And | Or):
        for part in condition.parts:
            yield from tests(part, wanted)
    else:
        yield condition, wanted


def subjects(test: Test) -> list[Subject]:
    if isinstance(test, Compare):
        return [side for side in (test.left, test.right) if not isinstance(side, Constant)]
    if isinstance(test, Done):
        return [Completions(test.quest)]
    return [Has(test.item) if isinstance(test, Has) else test]


def passes(test: Test, value_of: Callable[[Subject], Scalar]) -> bool:
    if isinstance(test, Compare):
        left, right = (s.value if isinstance(s, Constant) else value_of(s) for s in (test.left, test.right))
        return compare(left, test.operator, right)
    return compare(value_of(subjects(test)[0]), ">=", test.count if isinstance(test, Has) else 1)


def samples(subject: Subject, asked: Iterable[Test]) -> list[Scalar]:
    """A value from each range that the tests can tell apart."""
    constants: list[Scalar] = [0, 1]
    for test in asked:
        if subject in subjects(test):
            constants += [test.count] if isinstance(test, Has) else []
            constants += (node.value for node in walk(test) if isinstance(node, Constant))
    numbers = sorted({each for each in constants if not isinstance(each, str | bool)})
    if not isinstance(subject, Var):
        return sorted({max(int(number) + step, 0) for number in numbers for step in (-1, 0, 1)})
    between = [low + 1 if high - low > 1 else (low + high) / 2 for low, high in pairwise(numbers)]
    texts = sorted({"", *(text + tail for text in constants if isinstance(text, str) for tail in ("", "\0"))})
    return [*texts, numbers[0] * 2 - 1, *numbers, *between, numbers[-1] * 2, True, False]


def without(condition: Condition, subject: Subject) -> Condition:
    """What is left to ask, if `subject` can be given whichever value suits."""
    if isinstance(condition, Or):
        return joined(Or, (without(part, subject) for part in condition.parts))
    parts = condition.parts if isinstance(condition, And) else (condition,)
    asking = [any(subject in subjects(test) for test, _ in tests(part)) for part in parts]
    affected = And(tuple(part for part, asks in zip(parts, asking, strict=True) if asks))

    def given(value: Scalar) -> Condition:
        return rewritten(
            affected,
            lambda test, wanted: (
                truth(passes(test, lambda _: value) == wanted)
                if subject in subjects(test)
                else signed(test, wanted)
            ),
        )

    any_value = joined(Or, map(given, samples(subject, (test for test, _ in tests(affected)))))
    return joined(And, [*(part for part, asks in zip(parts, asking, strict=True) if not asks), any_value])
