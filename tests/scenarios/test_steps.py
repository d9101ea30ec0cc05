import re

import pytest
from worlds import ROOT

from questengine.tools.scenarios import stage
from questengine.tools.scenarios.expectations import EXPECTATIONS
from questengine.tools.scenarios.verbs import VERBS

PASSING = {
    "a quest by names": """
        click old miller   # a comment
        expect options "Rats" "Hurry"
        choose Rats
        kill Rat 3
        submit Rats choice Mark 2
        expect item Mark 2
        expect item "Mark 2" 1
        expect var gold 10
    """,
    "menus": """
        click Seer map=7
        expect text “it’s map 7”
        choose "Yes" 2nd
        expect text You said second
        click 4
        choose Give an answer now answer a "red" hat
        expect text 'a "red" hat'
        click 4
        close
        expect no options
    """,
    "values": """
        call-npc Seer OnPoke {"a": [1, true]} map=3
        expect effect Poked {"a": [1, true]} 3
        ack
        execute return #"a # b", 'x' -- Lua's own
        expect values 5 x
        set race = high elf
        expect var race "high elf"
        set race nil
        expect var race 0
        lua Lua_Mession_SetWorldVar("门", 2)
        expect world-var 门 > 1
    """,
    "a party": """
        player Ada
        accept Rats
        player Bob
        accept 1
        kill 101 2 for Ada 2
        player 1
        expect progress Rats rats 2
        abandon Rats
        player bob
        expect quest Rats is active
        delete-player Bob
        expect no quest Rats active
    """,
    "wait stops at each timer, and skip at none": """
        fire 1 60
        wait 1h
        expect var beats 61
        skip 1h
        expect var beats 61
        tick
        expect var beats 62
    """,
    "a timer with no delay": "fire 1 0\nwait 3s\nexpect var beats 5",
    "deadlines and days": """
        accept Hurry
        wait 10m
        expect quest Hurry failed
        accept Hurry
        submit Hurry
        clock 2024-01-02 05:59
        accept Hurry
        expect refused not_available
        wait 1m
        restart
        accept Hurry
        expect completions Hurry 1
    """,
    "expected faults": """
        invoke Break
        expect refused script_error "oops"
        fire 2
        wait 1m
        expect failure script_error
        take Hat
        expect bag empty
        expect refused
    """,
}


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("name", PASSING)
def test_passes(run, name, restarts):
    assert run(PASSING[name], restarts) is None


@pytest.mark.parametrize(
    ("text", "line", "told"),
    [
        ("submit Rats\ntick", 1, "expect refused not_active"),
        ("tick\ninvoke Break", 2, "lua/npc/main.lua:10"),
        ("fire 2\nwait 1m\ntick", 2, "the timer of event 3 failed"),
        ("take Hat\nexpect item Hat 1", 1, "the step was refused"),
        ("take Hat\nexpect no refused bag_full", 1, "the step was refused"),
        ("take Hat\nplayer 2\nexpect refused", 1, "the step was refused"),
        ("invoke Break\nexpect refused", 2, "refused script_error"),
        ("click 99\nexpect refused", 2, "refused unknown_npc"),
        ("click Twin", 1, "use an ID: 2 (Twin), 3 (Twin)"),
        ("click Miller", 1, "did you mean Old Miller?"),
        ("click 4\nchoose Yes", 2, '"Yes" 1st or "Yes" 2nd'),
        ('click 4\nchoose "Yes" 3rd', 2, "no such option"),
        ("click 4\nchoose 1", 2, "by its text"),
        ("click 4\nchoose Break answer x", 2, "does not ask"),
        ("choose Yes", 1, "no menu is open"),
        ("#\n\nclik 1", 3, "did you mean click"),
        ('click "Seer', 1, "column 7 is never closed"),
        ("click", 1, "write: click NPC"),
        ("click 1 2", 1, "one word too many"),
        ("give 300 -1", 1, "out of range"),
        ("kill", 1, "the target is missing"),
        ("kill otter", 1, "go by ID"),
        ('seed "\\ud800"', 1, "cannot be a seed"),
        ("expect no marker 77", 1, "there is no NPC 77"),
        ("wait 5", 1, "no unit"),
        ("clock tomorrow", 1, "not a date"),
        ("clock 1900-01-01", 1, "from the year 1970"),
        ("click 1\nplayer 1 Ada", 2, "already called"),
        ("load-player gone.json", 1, "gone.json"),
        ("expect no quest 77 done", 1, "there is no quest 77"),
        ("expect no item 77", 1, "there is no item 77"),
        ("expect progress Rats mice 0", 1, "it has: rats"),
        ("# nothing yet", 0, "no steps"),
    ],
)
def test_fails_at_the_line(run, text, line, told):
    miss = run(text)
    assert miss.line == line
    assert told in miss.explain("it")


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        ('text "map 1"', 'text "It\'s map 0."'),
        ("option Ye", 'options "Yes" "Yes" "Give an answer now" "Break"'),
        ('options "Yes" "Yes"', 'options "Yes" "Yes" "Give an answer now" "Break"'),
        ("refused", "the step succeeded"),
        ("failure", "the step succeeded"),
        ("quest 1 ready", 'quest "Rats" active'),
        ("progress 1 rats >= 1", 'progress "Rats" rats 0'),
        ("completions 1 1", 'completions "Rats" 0'),
        ("item Hat 1", 'item "Hat" 2'),
        ("bag empty", 'item "Hat" 2'),
        ("var brave 1", "var brave true"),
        ("world-var gate 1", "world-var gate 0"),
        ("mission", "no mission"),
        ("desc lost", 'desc ""'),
        ("marker 1 ?", 'marker "Old Miller" !'),
        ("effect Poked", "no effect"),
        ("values 1", "no values"),
    ],
)
def test_an_unmet_expectation_shows_what_is_there(run, expected, actual):
    steps = "accept 1\ngive Hat 2\nset brave true\nclick 4\n"
    miss = run(f"{steps}expect {expected}")
    assert (miss.line, miss.expected, miss.actual) == (5, expected, actual)
    assert run(f"{steps}expect no {expected}") is None


def test_chance_repeats_whatever_the_restarts_and_other_steps(run):
    def tails(start="", between="", restarts=False):
        kills = f"kill Rat 40\n{between}\n" * 3
        return run(f"{start}\naccept Tails\n{kills}expect item 300 999", restarts).actual

    assert tails() == tails(restarts=True) == tails(between="invoke Roll") == tails(between="restart")
    assert len({tails(), tails("seed 1"), tails("seed 2")}) > 1


def test_a_wait_through_too_many_timers_is_stopped(run, monkeypatch):
    monkeypatch.setattr(stage, "MAX_TICKS", 50)
    assert "skip" in run("fire 1 1\nwait 1d").help


def test_the_clock_is_set_in_the_worlds_zone(run, village):
    village.write("questengine.toml", 'timezone = "Asia/Shanghai"')
    assert run("clock 1970-01-02 08:00\nlua return Lua_Mession_Now()\nexpect values 86400") is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_as_people_save_them(run, encoding, ending):
    lines = ["#note", "\tClick\t“Old\u00a0Miller”", "choose\u3000„Rats“", "expect quest ‘Rats’ done"]
    miss = run(ending.join(lines).encode(encoding))
    assert (miss.line, miss.actual) == (4, 'quest "Rats" active')


@pytest.mark.parametrize(
    ("data", "line"), [("tick\nclick 村长".encode("gbk"), 2), ("tick".encode("utf-16-le"), 1)]
)
def test_other_encodings_get_a_message(run, data, line):
    miss = run(data)
    assert miss.line == line
    assert "UTF-8" in miss.help


def test_the_manual_lists_every_step_and_expectation():
    page = (ROOT / "docs/scenarios.md").read_text(encoding="utf-8").replace("\\|", "|")
    written = set(re.findall(r"`([^`\n]+)`", page))
    assert {verb.usage for verb in (*VERBS.values(), *EXPECTATIONS.values())} <= written
