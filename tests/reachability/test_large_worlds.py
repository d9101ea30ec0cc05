import pytest
from reachability.large_worlds import SOUND, catalogue, chain, choices, is_race, quest

from questengine.content.catalogue import Objective
from questengine.content.conditions import And, Done, Not
from questengine.tools.reachability import Freedoms, Reachability, analyse

SIZE = 1200  # deeper than Python recurses


@pytest.mark.parametrize("shape", SOUND, ids=lambda shape: shape.__name__)
def test_a_sound_world_is_settled_without_touching_the_budget(shape):
    assert analyse(catalogue(shape(SIZE)), Freedoms(), budget=0) == Reachability()


def test_a_long_cycle_is_told_briefly():
    found = analyse(catalogue(quest(n, n - 1 or SIZE) for n in range(1, SIZE + 1)), Freedoms()).unreachable
    assert len(found) == SIZE
    assert found[2].reason == "1,200 quests wait for each other: it comes after quest 1 (Q1)"


def test_a_conflict_between_the_ends_of_a_long_chain_is_told_briefly():
    rows = [quest(1, requires=is_race("elf")), *(quest(n, n - 1) for n in range(2, SIZE))]
    found = analyse(catalogue([*rows, quest(SIZE, SIZE - 1, requires=is_race("orc"))]), Freedoms())
    assert list(found.unreachable) == [SIZE]
    assert found.unreachable[SIZE].reason.startswith(
        "it comes after quest 1 (Q1), by way of quest 1199 and 1,197 more; it requires"
    )


def test_a_lost_item_is_found_behind_more_choices_than_could_be_tried():
    wants = Objective(202, "token", "collect", (1,))
    rows = [*choices(200), quest(201, 200, start_items={1: 1}), quest(202, 201, objectives=(wants,))]
    found = analyse(catalogue(rows), Freedoms()).unreachable
    assert {id: each.through for id, each in found.items()} == {202: (201,)}


def test_the_one_way_through_many_choices_is_found():
    last = quest(41, requires=And(tuple(Done(n) for n in (40, *range(1, 39, 2)))))
    assert analyse(catalogue([*choices(40), last]), Freedoms()) == Reachability()


def test_what_the_budget_does_not_settle_is_undecided_and_never_unreachable():
    rows = catalogue([*chain(100), quest(101, 100, requires=Not(Done(1)))])
    assert analyse(rows, Freedoms(), budget=0) == Reachability({}, frozenset([101]))
    assert list(analyse(rows, Freedoms()).unreachable) == [101]
