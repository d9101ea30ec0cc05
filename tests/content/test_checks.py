import pytest
from content.helpers import load, only_problem, problems
from msgspec.structs import fields

from questengine.content import catalogue
from questengine.content.tables import TABLES

WORLD = {
    "quests.csv": "id,name\n1,Wolves\n",
    "npcs.csv": "id,name\n101,Elder\n",
    "items.csv": "id,name\n300,Pelt\n",
}
OBJECTIVES = "quest,key,kind,targets,drop_from,drop_chance\n"


def second_quest(**cells):
    return {"quests_2.csv": f"id,name,{','.join(cells)}\n2,Pelts,{','.join(cells.values())}\n"}


@pytest.mark.parametrize(
    "files",
    [
        second_quest(after="2"),
        second_quest(givers="101", requires="done(1) and has(300)", cooldown="1h", repeat="daily"),
        second_quest(accept_talk="One|Two", accept_reply="|Yes"),
        {"objectives.csv": OBJECTIVES + "1,wolves,kill,999,,100\n1,pelts,collect,300,999,50\n"},
    ],
)
def test_sound_content_loads(tmp_path, files):
    assert 1 in load(tmp_path, WORLD | files).quests


def test_without_its_table_any_npc_or_item_goes(tmp_path):
    loaded = load(tmp_path, second_quest(givers="9", reward_items="9"))
    assert (loaded.npcs, loaded.items, list(loaded.given_by)) == (None, None, [9])


@pytest.mark.parametrize(
    ("files", "code", "quest", "words"),
    [
        ({"quests_2.csv": "id,name\n1,Again\n"}, "duplicate", 1, "data/quests.csv:2"),
        ({"npcs_2.csv": "id,name\n101,Again\n"}, "duplicate", None, "data/npcs.csv:2"),
        (
            {"objectives.csv": OBJECTIVES + "1,a,kill,5\n1,a,kill,6\n"},
            "duplicate",
            1,
            "objective a of quest 1",
        ),
        ({"objectives.csv": OBJECTIVES + "9,a,kill,5\n"}, "unknown-quest", 9, "quest 9"),
        ({"objectives.csv": OBJECTIVES + "1,a,talk,9\n"}, "unknown-npc", 1, "NPC 9"),
        ({"objectives.csv": OBJECTIVES + "1,a,collect,300|9\n"}, "unknown-item", 1, "item 9"),
        ({"objectives.csv": OBJECTIVES + "1,a,kill,0\n"}, "missing-value", 1, "targets"),
        ({"objectives.csv": OBJECTIVES + "1,a,kill,5,6\n"}, "conflict", 1, "drop_from"),
        ({"objectives.csv": OBJECTIVES + "1,a,collect,300,,50\n"}, "conflict", 1, "drop_chance"),
        ({"triggers.csv": "kind,event,requires\nkill,5,done(9)\n"}, "unknown-quest", None, "quest 9"),
        (second_quest(after="1|9"), "unknown-quest", 2, "quest 9"),
        (second_quest(requires="not active(9) and completions(9) < 1"), "unknown-quest", 2, "quest 9"),
        (second_quest(requires="has(9)"), "unknown-item", 2, "item 9"),
        (second_quest(givers="9"), "unknown-npc", 2, "givers"),
        (second_quest(enders="9"), "unknown-npc", 2, "enders"),
        (second_quest(start_items="9*2"), "unknown-item", 2, "start_items"),
        (second_quest(auto_submit="yes", reward_choices="300"), "conflict", 2, "reward_choices"),
        (second_quest(repeat="once", cooldown="1h"), "conflict", 2, "always"),
        (second_quest(complete_talk="One", complete_reply="A|B"), "conflict", 2, "more replies"),
    ],
)
def test_a_fault_between_rows_is_reported(tmp_path, files, code, quest, words):
    problem = only_problem(tmp_path, WORLD | files)
    assert (problem.code, problem.quest) == (code, quest)
    assert words in str(problem)


@pytest.mark.parametrize(
    "broken",
    [
        "id,name\n1,\n",
        "id,name,repeat\n1,A,often\n",
        "id,name\n1a,A\n",
        "id,name\n1,A, B\n",
        "idd,name\n1,A\n",
        "id,name\n1,狼\n".encode("gbk"),
        "id,name,accept_tlak,accept_reply\n1,A,Hello,Yes\n",
    ],
)
def test_a_broken_row_does_not_break_what_refers_to_it(tmp_path, broken):
    files = {"quests.csv": broken, "objectives.csv": OBJECTIVES + "1,a,kill,5\n"} | second_quest(after="1")
    assert only_problem(tmp_path, files).file == "data/quests.csv"


def test_problems_of_every_file_come_together_in_order(tmp_path):
    files = {"quests.csv": "id,name,after,repeat\nx,A,,\n2,B,9,often\n", "npcs.csv": "id,name\n1,\n"}
    found = problems(tmp_path, files, "max_active = 0")
    assert [str(problem).split(": ")[0] for problem in found] == [
        "questengine.toml:1:1",
        "data/npcs.csv:2:2",
        "data/quests.csv:2:1",
        "data/quests.csv:3:3",
        "data/quests.csv:3:4",
    ]


def test_empty_cells_take_their_meaning_from_others(tmp_path):
    quest = load(tmp_path, second_quest(givers="101", enders="0", cooldown="1h", repeat="")).quests[2]
    assert (quest.enders, quest.repeat) == ((101,), "always")


def test_objectives_are_ordered_by_stage_then_by_row(tmp_path):
    rows = "quest,key,kind,targets,stage\n1,c,kill,5,2\n1,b,kill,5,\n1,a,kill,5,1\n"
    quest = load(tmp_path, WORLD | {"objectives.csv": rows}).quests[1]
    assert [objective.key for objective in quest.objectives] == ["b", "a", "c"]


@pytest.mark.parametrize("table", TABLES)
def test_the_columns_are_the_fields_of_the_catalogue(table):
    record = getattr(catalogue, table.removesuffix("s").title())
    assert set(TABLES[table].columns) == set(record.__struct_fields__) - {"source", "objectives"}
    assert TABLES[table].required == tuple(field.name for field in fields(record) if field.required)
