from collections import Counter

import pytest
from worlds import ROOT

from questengine import Click
from questengine.tools.stress_cycle import batches, cycles_of, shares

CYCLE = """
    function NPC_1001_OnDefault(map, p)
      print("clicked")
      if not Lua_Mession_SetID(p, 9) then %s end
    end
    function NPC_1001_OnEvents(map, p) Lua_Mession_SetItemID(p, 9, 300) end
"""
HAND_IN = "Lua_Mession_Done(p, 9)"


@pytest.mark.parametrize(
    ("cycles", "players", "workers"),
    [(1, 1, 1), (2500, 1, 1), (7, 3, 2), (2, 5, 4), (4321, 1500, 1), (2500, 10_000, 2), (9001, 4500, 3)],
)
def test_each_player_gets_a_share_of_the_cycles_from_one_worker(cycles, players, workers):
    clicks, completed = Counter(), 0
    for share in shares(cycles, players, workers):
        own = Counter()
        for commands, done in batches(share):
            ids = [command.player for command in commands]
            assert len(ids) <= 3000 if players == 1 else len(set(ids)) == len(ids) <= 1000
            own.update(command.player for command in commands if isinstance(command, Click))
            completed += done
        assert own.keys().isdisjoint(clicks)
        clicks += own
    assert completed == cycles
    assert clicks == Counter({n: 2 * cycles_of(n, cycles, players) for n in range(1, players + 1)})


@pytest.mark.parametrize(
    ("cycles", "players", "workers", "commits"), [(2500, 1, 1, 3), (10, 4, 1, 9), (4000, 2000, 2, 12)]
)
def test_cycles_are_committed_and_verified(cli, world, tmp_path, cycles, players, workers, commits):
    world.write("lua/npc/a.lua", CYCLE % HAND_IN)
    asked = ["--cycles", cycles, "--players", players, "--workers", workers, "--scratch", tmp_path]
    result = cli("stress", *asked, "--json")
    expected = {
        "cycles": cycles,
        "completions": cycles,
        "workers": workers,
        "commits": commits,
        "verified": True,
    }
    assert (result.code, result.err) == (0, "")
    assert expected.items() <= result.json.items()
    assert list(tmp_path.iterdir()) == [world.path]
    assert not world.db.exists()


def test_the_sample_world_passes(cli):
    result = cli("--world", ROOT, "stress", "--cycles", 10)
    assert result.code == 0
    assert all(words in result.out for words in ("cycles/s", "commits", "peak memory", "holds 10 hand-ins"))


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("", "there is no NPC 1001"),
        ("function NPC_1001_OnDefault() end", "no script defines NPC_1001_OnEvents"),
        ("function NPC_1001_OnDefault() end function NPC_1001_OnEvents() end", "accepted no quest"),
        (CYCLE % "", "did not hand in quest 9"),
    ],
)
def test_an_unfit_world_is_told_what_it_needs(cli, world, script, told):
    world.write("lua/npc/a.lua", script)
    result = cli("stress")
    assert result.code == 2
    assert told in result.err
    assert "stress needs NPC 1001" in result.err


def test_a_cycle_that_is_silently_lost_is_not_verified(cli, world):
    world.write("lua/npc/a.lua", CYCLE % f"if p == 2 then Lua_Mession_Abandon(p, 9) else {HAND_IN} end")
    result = cli("stress", "--cycles", 4, "--players", 2, "--json")
    assert (result.code, result.json["verified"], result.json["completions"]) == (1, False, 2)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failed_command_stops_the_run(cli, world, workers):
    world.write("lua/npc/a.lua", CYCLE % f"assert(p == 1, 'not you') {HAND_IN}")
    result = cli("stress", "--cycles", 4, "--players", 2, "--workers", workers)
    assert (result.code, result.err.count("lua/npc/a.lua:3: not you")) == (1, 1)


@pytest.mark.parametrize("words", ["--db x.sqlite stress", "stress --workers 2", "stress --cycles 0"])
def test_what_cannot_be_done_is_refused(starter, world, words):
    assert starter(*words.split(), "--json").json["reason"] == "usage"
    assert not (world.path / "x.sqlite").exists()


def test_a_database_named_in_the_environment_is_left_alone(starter, world, monkeypatch):
    monkeypatch.setenv("QUESTENGINE_DB", "x.sqlite")
    assert starter("stress", "--cycles", 1).code == 0
    assert not (world.path / "x.sqlite").exists()
