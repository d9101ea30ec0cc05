import io
import json
import re

import pytest

from questengine import Accept, GiveItem
from questengine.cli import main


def test_a_talk_reads_as_a_transcript(play, gate):
    assert play("c guard", "2 [red]\x1b[2J", "talk 1", "pay the toll") == (
        0,
        "Player 1> c guard\nOld Guard: Halt!\n  1. Pay the toll\n  2. Password (answer with text)\n"
        "Player 1> 2 [red]\\x1b[2J\nOld Guard: [red]\\x1b[2J, eh?\n"
        "Player 1> talk 1\nOld Guard: Halt!\n  1. Pay the toll\n  2. Password (answer with text)\n"
        "Player 1> pay the toll\n* paid = 5\n",
    )
    assert not gate.db.parent.exists()


def test_a_question_takes_the_next_line(play):
    assert "quit, eh?" in play("click 1", "2", "quit")[1]


@pytest.mark.parametrize(
    ("view", "shown"),
    [
        ("journal", "1/2\n  Try: kill 101\n"),
        ("triggers", "No triggers."),
        ("why wol", "[ ] "),
        ("quests", "active Wolves (1)"),
        ("npcs gua", "  Old Guard (1)"),
        ("markers", "Nobody has a marker."),
        ("items", "Wolf pelt (300)"),
        ("bag", "3 x Wolf pelt (300)"),
        ("vars", "level = 4"),
        ("menu", "No menu is open."),
        ("players", "> Ada (1)"),
        ("outbox", "The outbox is empty."),
        ("time", "Tue 2024-01-02 12:00:00 UTC\n  2024-01-03 12:00:00 UTC: Wolves (1) fails"),
        ("steps", '  2 accept "Wolves"'),
        ("help expect", "expect refused"),
    ],
)
def test_views(play, view, shown):
    code, out = play("player Ada", "accept wolves", "kill 101", "give pelt 3", "set level 4", "wait 1d", view)
    assert code == 0
    assert shown in out.partition(f"> {view}\n")[2]


def test_the_journals_hints_finish_the_quest(play, gate):
    rows = "1,a,talk,1,,\n1,b,collect,300,2,\n1,c,gather,41,3,\n"
    gate.write("data/objectives.csv", f"quest,key,kind,targets,count,drop_from\n{rows}")
    hints = re.findall(r"Try: (.*)", play("accept 1", "journal")[1])
    assert len(hints) == 4
    assert play("accept 1", *hints, "expect quest 1 ready")[0] == 0


def test_a_long_wait_shows_its_start_and_end(play, gate):
    beat = 'Lua_Mession_AddVar(p, "beats", 1) Lua_Mession_StartTimer(p, 60, 1)'
    gate.write("lua/events/beat.lua", f"function Event_1_Request(p) {beat} end")
    out = play("fire 1", "wait 1h")[1]
    assert "... 140 more lines ..." in out
    assert "* beats = 61" in out


def test_undo_takes_back_state_time_and_dice(play):
    code, out = play(
        "invoke Roll", "wait 1d", "give 300", "undo 3", "expect bag empty", "time", "invoke Roll"
    )
    first, second = re.findall(r"^\d+$", out, re.MULTILINE)
    assert (code, first) == (0, second)
    assert "Mon 2024-01-01" in out


def test_undo_reopens_the_menu_and_replays_in_silence(play):
    code, out = play("invoke Roll", "click 1", "1", "undo", "1", "expect var paid 5", "reset", "undo")
    assert (code, out.count("rolling")) == (0, 1)
    assert "There is nothing to undo." in out


def test_a_saved_file_is_replayed_by_option_text(play, edit):
    swapped = edit('"Halt!")', '"Stop!") Lua_Mession_Option(p, "Run", "Roll")')
    code, out = play("click 1", "1", swapped, "expect var paid 5")
    assert code == 0
    assert 'Step 1 (click "Old Guard") now goes differently\n  was: text "Halt!"' in out
    assert "Step 2" not in out


def test_renaming_an_npc_keeps_the_path(play, edit):
    assert "replayed 2 steps as before" in play("click guard", "1", edit("Old Guard", "Porter"), "vars")[1]


def test_steps_past_a_lost_option_return_with_it(play, edit):
    lines = [
        "click 1",
        "1",
        "give 300",
        edit("Pay the toll", "Pay"),
        "bag",
        edit("", ""),
        "expect item 300 1",
    ]
    code, out = play(*lines)
    assert code == 0
    assert 'Step 2 (choose "Pay the toll") no longer works' in out
    assert "The bag is empty." in out


def test_a_broken_file_loses_nothing(play, edit):
    out = play("click 1", "1", edit("function Pay", "function ("), "undo", "1", edit("5", "66"), "vars")[1]
    assert "lua/npc/guard.lua:7" in out
    assert out.count("* paid = 5") == 2
    assert out.endswith("paid = 66\n")


def test_save_writes_a_scenario_that_passes_and_can_fail(play, gate, edit):
    lines = ["click guard", "1", "click 99", "take 300", "player Bob", "expect bag empty", "save toll"]
    assert "Saved scenarios/toll.scenario" in play(*lines)[1]
    assert (gate.path / "scenarios/toll.scenario").read_text(encoding="utf-8").splitlines() == [
        "player 1",
        'click "Old Guard"',
        '  expect text "Halt!"',
        '  expect options "Pay the toll" "Password"',
        'choose "Pay the toll"',
        "  expect no options",
        "  expect var paid 5",
        'take-item "Wolf pelt"',
        "  expect refused not_enough",
        'player 2 "Bob"',
        "  expect bag empty",
    ]
    assert play(options=["toll"])[0] == 0
    edit("5", "6")()
    assert main(["--world", str(gate.path), "test"]) == 1
    code, out = play("vars", options=["toll"])
    assert (code, "toll.scenario:7:" in out, out.endswith("paid = 6\n")) == (1, True, True)


def test_a_file_stops_at_a_refusal_that_it_does_not_expect(play, gate):
    gate.write("scenarios/it.scenario", "take 300\ngive 300")
    code, out = play("bag", options=["it"])
    assert (code, "it.scenario:1:" in out, "The bag is empty." in out) == (1, True, True)


def test_a_saved_script_error_fails_until_mended(play, gate, edit):
    assert "It fails for now" in play(edit("5)", "nil + 1)"), "click 1", "1", "save bug")[1]
    edit("", "")()
    assert main(["--world", str(gate.path), "test"]) == 0


def test_save_keeps_an_older_file_and_stays_in_its_folder(play, gate):
    gate.write("scenarios/old.scenario", "# mine")
    out = play("tick", "save old", "save ../out", "save con", "save a/b", "save a/b")[1]
    assert (out.count("already exists"), out.count("cannot be the name"), out.count("Saved")) == (1, 2, 2)
    assert (gate.path / "scenarios/old.scenario").read_bytes() == b"# mine"
    play("tick", "save old replace")
    assert (gate.path / "scenarios/old.scenario").read_bytes() == b"tick\n"


def test_a_copy_of_a_real_player_leaves_the_real_one_alone(play, gate, clock):
    assert (play(options=["--copy", "42"])[0], gate.db.exists()) == (1, False)
    engine = gate.start(players=[42])
    engine.run_all([GiveItem(42, 300, 2), Accept(42, 1)])
    before = engine.player(42)
    code, out = play(
        "take 300", "reset", "expect item 300 2", "take 300", "save real", options=["--copy", "42"]
    )
    assert (code, "Player 42> " in out, engine.player(42)) == (0, True, before)
    assert main(["--world", str(gate.path), "test", "--restart"]) == 0
    assert play(options=["--copy", "43"])[0] == 1


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        (["take 300"], 1),
        (["take 300", "expect refused"], 0),
        (["dance", "bag"], 1),
        (["expect item 300"], 1),
        (["click 1", "3"], 1),
        (["click 1", "2"], 1),
        (["quit", "dance"], 0),
    ],
)
def test_piped_exit_codes(play, lines, code):
    assert play(*lines)[0] == code


def test_json_is_one_document(play):
    clicked, wrong = json.loads(play("click 1", "9", options=["--json"])[1])["steps"]
    assert clicked["replies"][-1]["messages"][0]["text"] == "Halt!"
    assert wrong["error"]["message"] == "there is no option 9"


def test_trace_shows_each_call_once(play):
    out = play("click 1", "1", "undo", "trace off", "1", options=["--trace"])[1]
    assert (out.count("guard.lua:3: Lua_Mession_Say"), out.count("Lua_Mession_AddVar")) == (1, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_pipes_from_any_shell(gate, monkeypatch, capsys, encoding):
    data = "click 1\r\n2 上门".encode(encoding)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data), "ascii"))
    assert main(["--world", str(gate.path), "play"]) == 0
    assert "上门, eh?" in capsys.readouterr().out
