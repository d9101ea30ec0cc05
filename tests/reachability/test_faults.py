"""One planted fault of each kind, its repair, and the scripts that could get round it."""

import re
import subprocess
import sys

import pytest
from worlds import ROOT

from questengine import Registry
from questengine.plugin import Player
from questengine.tools.check import check_world

COLUMNS = [
    "id",
    "after",
    "requires",
    "group",
    "repeat",
    "can_abandon",
    "fail_on",
    "start_items",
    "reward_items",
    "reward_vars",
]
SETTINGS = '[vars]\nlevel = 1\nrace = "elf"\n'


@pytest.fixture
def unreachable(world):
    """Each line of `quests` is an ID and `column: value` cells, separated by semicolons."""

    def reasons(quests, lua="", settings="", **options):
        rows, goals = [], []
        for line in quests.strip().splitlines():
            id, *cells = (cell.strip() for cell in line.split(";"))
            row = {"id": id, **dict(cell.split(": ") for cell in cells)}
            rows.append([f"Q{id}", "1", *(row.get(column, "") for column in COLUMNS)])
            goals += [[id, f"goal{n}", *g.split(",")] for n, g in enumerate(row.get("goals", "").split())]
        tables = {
            "quests": [["name", "givers", *COLUMNS], *rows],
            "objectives": [["quest", "key", "kind", "targets", "count", "stage", "drop_from"], *goals],
        }
        for name, table in tables.items():
            world.write(f"data/{name}.tsv", "".join("\t".join(row) + "\n" for row in table))
        world.write("data/items.csv", "id,name,quest_item\n300,Seal,yes\n301,Key,yes\n302,Bread,\n")
        world.write("questengine.toml", settings + SETTINGS)
        world.write("lua/events/one.lua", f"function Event_1_Request(p, x)\n{lua}\nend\n")
        problems = check_world(world.path, **options)
        assert not [
            p for p in problems if p.file.startswith("data") and p.code.startswith(("bad", "conflict"))
        ]
        found = [p for p in problems if p.code == "unreachable"]
        assert all(p.help and p.severity == "error" for p in found)
        assert all((p.file, rows[p.line - 2][2]) == ("data/quests.tsv", str(p.quest)) for p in found)
        return {p.quest: re.sub(r" \(Q\d+\)", "", p.message).partition(": ")[2] for p in found}

    return reasons


# The world, with [the fault => its repair], and the reason given for each quest.
FAULTS = {
    "self": ("1; after: [1 => 2]\n2", {1: "it waits for itself: it comes after quest 1"}),
    "cycle": (
        "1; requires: done(2) [and => or] level > 3\n2; after: 1\n3; after: 2",
        {
            1: "2 quests wait for each other: it requires done(2); quest 2 comes after quest 1",
            2: "2 quests wait for each other: it comes after quest 1; quest 1 requires done(2)",
            3: "it comes after quest 2, which cannot be finished",
        },
    ),
    "both rivals, through their chains": (
        "1; group: g\n2; group: g; repeat: [once => always]\n3; after: 1\n4; after: 2\n5\n6; after: 3|4|5",
        {
            6: "it comes after quest 1, by way of quest 3; it comes after quest 2, by way of quest 4; "
            'quest 1 and quest 2 exclude each other in the group "g"'
        },
    ),
    "a rival under way": (
        "1; group: g\n2; group: [g => h]; requires: active(1)",
        {2: 'it requires active(1); quest 2 and quest 1 exclude each other in the group "g"'},
    ),
    "a rival that cannot be dropped": (
        "1; group: g; can_abandon: [no => yes]\n2; requires: active(1)\n3; group: g; after: 2",
        {3: "however quest 2 and quest 1 are played"},
    ),
    "contradiction": (
        "1; requires: level > 9 and level < [5 => 15]",
        {1: "it requires level > 9 and level < 5, which is never true"},
    ),
    "too late": (
        "1\n2; requires: [done => active](1)\n3; after: 2; requires: not done(1)",
        {3: "it comes after quest 2; it requires not done(1); quest 2 requires done(1)"},
    ),
    "twice": (
        "1; repeat: [once => daily]\n2; requires: completions(1) >= 20",
        {2: "it requires completions(1) >= 20, and quest 1 can be done only once"},
    ),
    "two races": (
        '1; requires: race == "elf" and level>9\n2; after: 1; requires: level<5 and race [== => ~=] "orc"',
        {2: 'quest 1 requires race == "elf"; race stays the same for one player'},
    ),
    "a variable that nothing sets": (
        "1; requires: [levle => level] >= 5",
        {1: "it requires levle >= 5, and nothing sets levle"},
    ),
    "too little renown": (
        "1; reward_vars: renown*30; repeat: [once => always]\n2; requires: renown >= 100",
        {2: "it requires renown >= 100, and rewards keep renown between 0 and 30"},
    ),
    "no source": (
        "1; goals: collect,[300 => 302],2",
        {1: "it needs 2 of item 300 (Seal), a quest_item that nothing gives"},
    ),
    "a source behind the quest": (
        "1; goals: collect,300\n2; reward_items: 300; requires: [done => active](1)",
        {
            1: "it needs 1 of item 300 (Seal), a quest_item that comes only from quest 2",
            2: "requires done(1)",
        },
    ),
    "a drop behind its own stage": (
        "1; goals: collect,300,1,1 collect,300|301,1,[2 => 1],101 collect,300,1,[2 => 1],101",
        {1: "a player on it never holds enough"},
    ),
    "too few": (
        "1; reward_items: 300*2; repeat: [once => weekly]\n2; goals: collect,300,3",
        {2: "it needs 3 of item 300 (Seal), a quest_item that comes only from quest 1, and a player"},
    ),
    "removed by an ending": (
        "1; start_items: 300\n2; requires: [done => active](1); goals: collect,300",
        {2: "the item is removed when quest 1 ends"},
    ),
    "fails on its own objective": (
        "1; fail_on: kill*[101 => 102]; goals: kill,101",
        {1: 'it fails on the very kill that its objective "goal0" asks for'},
    ),
}
CHANGE = re.compile(r"\[(.*?) => (.*?)\]")


@pytest.mark.parametrize(("quests", "expected"), FAULTS.values(), ids=FAULTS)
def test_a_fault_is_found_and_its_repair_is_silent(unreachable, quests, expected):
    found = unreachable(CHANGE.sub(r"\1", quests))
    assert list(found) == list(expected)
    assert [reason for id, reason in found.items() if expected[id] not in reason] == []
    assert unreachable(CHANGE.sub(r"\2", quests)) == {}


def test_the_shortest_of_two_cycles_is_told(unreachable):
    found = unreachable("1; after: 2|4\n2; after: 3\n3; after: 1\n4; after: 1")
    assert found[1] == "2 quests wait for each other: it comes after quest 4; quest 4 comes after quest 1"


def test_a_log_of_one_cannot_hold_two_quests(unreachable):
    quests = "1\n2; requires: active(1)"
    assert list(unreachable(quests, settings="max_active = 1\n")) == [2]
    assert unreachable(quests, settings="max_active = 2\n") == {}


@pytest.mark.parametrize(
    ("fault", "lua"),
    [
        ("no source", "Lua_Mession_GiveItem(p, 300)"),
        ("no source", "Lua_Mession_GiveItem(p, x)"),
        ("no source", "Lua_Mession_GiveItem(p, 299 + x)"),
        ("no source", "pcall(Lua_Mession_GiveItem, p, 300)"),
        ("no source", "local give = Lua_Mession_GiveItem pcall(give, p, 300)"),
        ("no source", "for _, f in ipairs({Lua_Mession_GiveItem}) do f(p, 300) end"),
        ("no source", '_G["Lua_Mession_" .. x](p, 300)'),
        ("no source", "Lua_Mession_GiveItem(table.unpack(x))"),
        ("no source", "Lua_Mession_GiveItem(p, x) end end -- half written"),
        ("two races", 'Lua_Mession_SetVar(p, "race", "orc")'),
        ("a variable that nothing sets", 'Lua_Mession_AddVar(p, "lev" .. x, 1)'),
        ("too little renown", 'Lua_Mession_AddVar(p, "renown", 1)'),
        ("a rival that cannot be dropped", "Lua_Mession_Fail(p, 1)"),
    ],
)
def test_nothing_is_claimed_where_a_script_could_change_the_answer(unreachable, fault, lua):
    assert unreachable(CHANGE.sub(r"\1", FAULTS[fault][0]), lua) == {}


@pytest.mark.parametrize(
    ("fault", "lua"),
    [
        ("no source", "Lua_Mession_GiveItem(p, 301)"),
        ("no source", "local give = Lua_Mession_GiveItem give(p, 301) -- Lua_Mession_GiveItem(p, 300)"),
        ("two races", 'Lua_Mession_SetVar(p, "racer", "orc")'),
        ("cycle", "Lua_Mession_Accept(p, 1) Lua_Mession_Submit(p, 1)"),
    ],
)
def test_a_script_that_cannot_help_changes_nothing(unreachable, fault, lua):
    quests, expected = FAULTS[fault]
    assert list(unreachable(CHANGE.sub(r"\1", quests), lua)) == list(expected)


def test_a_scripted_quest_can_be_done_if_a_script_accepts_it(unreachable):
    quests = "1; after: 900\n2; requires: active(900) and completions(900) > 2"
    assert unreachable(quests, "Lua_Mession_SetID(p, 900)") == {}
    assert "no script accepts quest 900" in unreachable(quests, "print(900)")[1]


def test_a_plugin_that_is_given_the_player_may_give_anything(unreachable):
    registry = Registry.standard()

    @registry.function("Lua_Mession_Loot")
    def loot(player: Player) -> None:
        """Open a chest."""

    assert unreachable("1; goals: collect,300", "Lua_Mession_Loot(p)", registry=registry) == {}


def test_a_sound_world_loads_no_solver():
    code = (
        "import sys; from questengine.tools.check import check_world;"
        "print(check_world(sys.argv[1]), {'z3', 'networkx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, ROOT], text=True).strip() == "[] set()"
