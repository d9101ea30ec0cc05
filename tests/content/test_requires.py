import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from questengine.content.cells import CellError
from questengine.content.conditions import (
    Active,
    And,
    Compare,
    Completions,
    Constant,
    Done,
    Has,
    Not,
    Or,
    Var,
    walk,
)
from questengine.content.requires import OPERATORS, parse

IDS = st.integers(1, 2**63 - 1)
NUMBERS = st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False, allow_infinity=False)
LEAVES = st.one_of(
    st.builds(Done, IDS),
    st.builds(Active, IDS),
    st.builds(Has, IDS, IDS),
    st.builds(Compare, st.builds(Completions, IDS), st.sampled_from(OPERATORS), st.builds(Constant, NUMBERS)),
    st.builds(Compare, st.just(Var("等级")), st.just("=="), st.builds(Constant, st.text() | st.booleans())),
)


def branches(part):
    parts = st.lists(part, min_size=2, max_size=3).map(tuple)
    return st.builds(Not, part) | st.builds(And, parts) | st.builds(Or, parts)


def test_not_binds_tighter_than_and_and_that_tighter_than_or():
    assert parse("done(1) or not active(2) and (level) >= -3") == Or(
        (Done(1), And((Not(Active(2)), Compare(Var("level"), ">=", Constant(-3)))))
    )


def test_a_condition_prints_as_lua():
    source = '(done(5) or done(6)) and not (level > 2) and has(300, 2) and has(301) and race == "elf"'
    assert str(parse(source)) == source


def test_walk_yields_every_node_and_operand():
    found = [str(node) for node in walk(parse("not done(1) or completions(2) < 3"))]
    assert found[1:] == ["not done(1)", "done(1)", "completions(2) < 3", "completions(2)", "3"]


@settings(derandomize=True, deadline=None, database=None)
@given(st.recursive(LEAVES, branches, max_leaves=8))
def test_what_is_printed_parses_back(condition):
    assert parse(str(condition)) == condition


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(
    st.lists(st.sampled_from([*"()\"',-<x1", "done", "has", "not", "and", "or", "==", "true"]), max_size=7)
)
def test_any_text_is_a_condition_or_a_message(words):
    with contextlib.suppress(CellError):
        assert isinstance(parse(" ".join(words)), Compare | Done | Has | Not | And | Or)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("level = 5", "write =="),
        ("level != 5", "write ~="),
        ("level => 5", "write >="),
        ("done(1) && done(2)", "write and"),
        ("done(1) || done(2)", "write or"),
        ("!done(1)", "write not"),
        ("done(1) AND done(2)", "lower case"),
        ("vip", "vip > 0"),
        ("done(1) and completions(2)", "completions(2) > 0"),
        ("true", "empty the cell"),
        ("vip == True", "write true"),
        ("vip ~= nil", "reads as 0"),
        ("race == “elf”", "straight quote"),
        ('race == "elf', "not closed"),
        ('race == "\\q"', "unknown escape"),
        ("done（1）", "write ("),
        ("not level > 5", "not (level > 5)"),
        ("1 < level < 5", "chained"),
        ("level + 1 > 5", "arithmetic"),
        ("level > 1_000", "not a number"),
        (f"level > {2**63}", "too large"),
        ("done(1) == false", "after not"),
        ('completions(1) == "2"', "different types"),
        ("vip > true", "== or ~="),
        ("Done(1)", "did you mean done?"),
        ("done(0)", "done(5)"),
        ("done(1, 2)", "one ID"),
        ("has(", "has(300, 2)"),
        ("(done(1)", "each ( has its )"),
        ("done(1) done(2)", "join whole conditions"),
        ("level >=", "expected a value"),
        pytest.param("(" * 5000 + "done(1)", "32 deep", id="deep-brackets"),
        pytest.param("not " * 5000 + "done(1)", "32 deep", id="deep-not"),
    ],
)
def test_a_mistake_is_explained(source, words):
    with pytest.raises(CellError) as caught:
        parse(source)
    assert words in f"{caught.value.message} {caught.value.advice}"
