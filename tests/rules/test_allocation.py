from collections import Counter
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st
from rules.playing import EFFORT

from questengine.content.catalogue import Objective
from questengine.rules.allocation import allocate

ITEMS = st.integers(1, 4)
WANTS = st.tuples(st.lists(ITEMS, min_size=1, max_size=3, unique=True), st.integers(1, 3))


def best_totals(objectives, held):
    """Try every way to deal out the bag. The best serves the earlier objectives first."""
    units = list(Counter(held).elements())
    takers = ([None, *(goal.key for goal in objectives if unit in goal.targets)] for unit in units)
    deals = map(Counter, product(*takers))
    return max([min(deal[goal.key], goal.count) for goal in objectives] for deal in deals)


@settings(max_examples=150 * EFFORT, derandomize=True, database=None, deadline=None)
@given(st.lists(WANTS, min_size=2, max_size=4), st.lists(ITEMS, min_size=2, max_size=6).map(Counter))
def test_the_bag_is_shared_out_as_well_as_it_can_be(wants, held):
    objectives = [
        Objective(1, str(n), "collect", tuple(items), count) for n, (items, count) in enumerate(wants)
    ]
    shares = allocate(objectives, held)
    assert [sum(shares[goal.key].values()) for goal in objectives] == best_totals(objectives, held)
    assert sum(map(Counter, shares.values()), Counter()) <= held
    for goal in objectives:
        assert set(shares[goal.key]) <= set(goal.targets) and min(shares[goal.key].values()) >= 0


def test_huge_counts_are_moved_in_one_go():
    many = 2**60
    objectives = [Objective(1, "any", "collect", (1, 2), many), Objective(1, "one", "collect", (1,), many)]
    assert allocate(objectives, {1: many, 2: many}) == {"any": {1: 0, 2: many}, "one": {1: many}}
