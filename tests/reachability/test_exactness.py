"""The verdicts against brute force. QUESTENGINE_SEEDS=2000 tries more worlds."""

import os

import pytest
from reachability.random_worlds import finished_by_brute_force, tables

from questengine.tools.reachability import Freedoms, analyse

# In 380, a condition that can never hold hides two of the quests that it names.
# In 859, an optional objective and a required one want the same item.
SEEDS = dict.fromkeys([*range(int(os.environ.get("QUESTENGINE_SEEDS", "27"))), 380, 859])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_unreachable_quests_are_those_that_no_play_on_the_engine_finishes(world, seed):
    for name, text in tables(seed).items():
        world.write(name, text)
    engine = world.open(db=":memory:")
    found = analyse(engine.catalogue, Freedoms())
    assert set(found.unreachable) == set(engine.catalogue.quests) - finished_by_brute_force(engine)
    assert not found.undecided
