"""`check --against-db`, on each database."""

import pytest

from questengine import Abandon, Accept, Choose, Click, Execute, Report, Tick

QUESTS = """
id,name,givers,time_limit,reward_choices
1,Wolves,1001,1h,
2,Rats,1002,,300|301
"""
OBJECTIVES = "quest,key,kind,targets,count\n1,grey wolves,kill,101,3\n2,rats,kill,102,1\n"
LUA = """
function Event_9_Request(p) end
function Buy(map, p) end
function NPC_1003_OnDefault(map, p)
  Lua_Mession_Option(p, "One", "Buy")
  Lua_Mession_Option(p, "Two", "Buy")
end
"""


@pytest.fixture
def check(either, cli):
    """Players 1 and 2 hunt wolves, 3 gave up, 4 shops, 5 is offered wolves, 6 picks a reward, 7 waits."""
    either.write("data/quests.csv", QUESTS).write("data/objectives.csv", OBJECTIVES)
    engine = either.start(LUA, players=range(1, 9))
    replies = engine.run_all(
        [
            *(Accept(player, 1) for player in (1, 2, 3)),
            Report(1, "kill", 101),
            Abandon(3, 1),
            Click(4, 1003),
            Click(5, 1001),
            Execute("Lua_Mession_StartTimer(7, 5, 9) Lua_Mession_StartTimer(7, 6, 9)"),
            Execute("Lua_Mession_SetID(8, 200001)"),
            Accept(6, 2),
            Report(6, "kill", 102),
            Click(6, 1002),
        ]
    )
    assert all(reply.ok for reply in [*replies, engine.run(Choose(6, replies[-1].options[0].id))])
    return lambda *words: cli("--db", either.db, "check", "--against-db", *words)


def found(check):
    report = check("--json").json
    counts = {kind: count for kind, count in report["dormant"].items() if count and kind != "database"}
    assert counts.pop("players") == 8
    return counts, [each for each in report["problems"] if each["code"].startswith("dormant")]


def test_unchanged_content_leaves_nothing_dormant(check):
    assert found(check) == ({}, [])
    assert "None of the 8 players" in check().out


def test_a_removed_quest_takes_its_deadlines_and_offers_with_it(check, either):
    either.write("data/quests.csv", QUESTS.replace("1,Wolves", "#1,Wolves"))
    either.write("data/objectives.csv", OBJECTIVES.replace("1,grey", "#1,grey"))
    counts, problems = found(check)
    assert counts == {"affected": 3, "quest": 2, "timer": 2, "menu": 1}
    assert [(each["code"], each["quest"]) for each in problems] == [
        ("dormant-quest", 1),
        ("dormant-timer", 1),
        ("dormant-menu", 1),
    ]
    assert "2 players (such as ID 1) would be left with a dormant quest: quest 1 has no row" in check().out


def test_a_renamed_objective_is_reported_at_its_quest(check, either):
    either.write("data/objectives.csv", OBJECTIVES.replace("grey wolves", "wolves"))
    counts, [problem] = found(check)
    assert counts == {"affected": 2, "objective": 2}
    assert (problem["file"], problem["line"], problem["severity"]) == ("data/quests.csv", 2, "warning")
    assert "'grey wolves'" in problem["message"]


def test_lost_functions_count_each_player_once(check, either):
    either.write("lua/npc/main.lua", LUA.replace("Event_9", "Event_10").replace("Buy", "Buys"))
    counts, [menu, timer] = found(check)
    assert counts == {"affected": 2, "timer": 1, "menu": 1}
    assert "did you mean Buys?" in menu["help"]
    assert (
        timer["message"]
        == "1 player (ID 7) would be left with a dormant timer: no script defines Event_9_Request"
    )


@pytest.mark.parametrize(
    ("old", "new", "player", "cause"),
    [
        ("1001", "1002", 5, "NPC 1001 no longer gives quest 1"),
        ("1002", "1001", 6, "NPC 1002 no longer takes back quest 2"),
        ("300|301", "302|301", 6, "quest 2 no longer offers the reward 300"),
    ],
)
def test_the_menus_counted_are_those_that_the_engine_finds_stale(check, either, old, new, player, cause):
    either.write("data/quests.csv", QUESTS.replace(old, new))
    counts, problems = found(check)
    assert counts == {"affected": 1, "menu": 1}
    assert problems[0]["message"].endswith(cause)
    engine = either.open()
    assert engine.run(Choose(player, engine.menu(player)[0].id)).reason == "stale_option"


def test_it_warns_unless_strict_and_settles_nothing(check, either, cli):
    either.write("lua/npc/main.lua", LUA.replace("function Event_9_Request(p) end", ""))
    ignore = ",".join({each["code"] for each in cli("check", "--json").json["problems"]} | {"no-giver"})
    assert check().code == check("--strict", "--ignore", f"{ignore},dormant-timer").code == 0
    assert check("--strict", "--ignore", ignore).code == 1
    assert "It waits" in cli("check", "--explain", "dormant-timer").out
    engine = either.open()
    engine.run(Tick())
    assert engine.player(1).quests[1].state == "active"  # though long overdue by the real clock


def test_broken_content_is_reported_instead(check, either):
    either.write("lua/npc/main.lua", "function (")
    result = check("--json")
    assert (result.code, result.json["dormant"]) == (1, None)


def test_a_missing_database_is_an_error_and_is_not_made(cli, world):
    result = cli("check", "--against-db")
    assert (result.code, "there is no database" in result.err) == (2, True)
    assert not (world.path / "db").exists()
