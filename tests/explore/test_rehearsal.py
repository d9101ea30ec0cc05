from random import Random

import pytest
from worlds import MONDAY_NOON

from questengine import Accept, Click, CreatePlayer, Engine, Execute, Report, Submit, Tick
from questengine.engine import reads
from questengine.engine.game import Game
from questengine.engine.rehearsal import Rehearsal

LUA = """
function NPC_1_OnDefault(map, p)
  Lua_Mession_AddVar(p, "luck", math.random(1000))
  Lua_Mession_AddWorldVar("clicks", 1)
  Lua_Mession_SetID(p, 9)
  Lua_Mession_StartTimer(p, 30, 1)
  Lua_Mession_Option(p, "Again", "NPC_1_OnDefault")
end
function Event_1_Request(p) Lua_Mession_Done(p, 9) end
"""
DATA = """
quests = [{id = 1, name = "Pelts", repeat = "always", time_limit = "1m", reward_vars = ["gold*1"]}]
objectives = [{quest = 1, key = "k", kind = "collect", targets = [5], drop_from = [7], drop_chance = 50}]
"""
COMMANDS = [Click(1, 1), Accept(1, 1), Report(1, "kill", 7), Submit(1, 1), Tick()]
CLICKS = Execute("return Lua_Mession_GetWorldVar('clicks')")


@pytest.fixture
def rehearsal(world):
    world.write("lua/npc/a.lua", LUA).write("data/a.toml", DATA)
    return Rehearsal(Game(world.path), MONDAY_NOON)


def test_any_mark_holds_what_a_real_engine_has_after_the_same_steps(rehearsal, world, clock):
    rehearsal.run(CreatePlayer(1, "Ada"))
    random, ways = Random(1), {rehearsal.mark: []}
    for dice in range(300):
        rehearsal.go_to(start := random.choice(list(ways)[-8:]))
        rehearsal.skip(random.choice((0, 0, 40)))
        rehearsal.run(command := random.choice(COMMANDS), dice)
        ways[rehearsal.mark] = [*ways[start], (rehearsal.now(), dice, command)]
    for mark in random.sample(list(ways), 12):
        rehearsal.go_to(mark)
        with Engine(world.path, ":memory:", clock=clock) as engine:
            engine.run(CreatePlayer(1, "Ada"))
            for clock.now, dice, command in ways[mark]:
                engine.reseed(dice)
                engine.run(command)
            assert reads.snapshot(rehearsal.turn, rehearsal.turn.players[1]) == engine.player(1)
            assert rehearsal.run(CLICKS).values == engine.run(CLICKS).values


def test_a_mark_of_another_rehearsal_is_refused(rehearsal, world):
    with pytest.raises(ValueError, match="another rehearsal"):
        rehearsal.go_to(Rehearsal(Game(world.path), 0).mark)
