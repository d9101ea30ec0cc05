import pytest
from content.helpers import load, only_problem

LARGEST = 2**63 - 1


def one_cell(column, cell):
    return {"quests.csv": f'id,name,{column}\n1,Wolves,"{cell}"\n'}


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("givers", "101|102", (101, 102)),
        ("givers", " 101 | 102 |101|", (101, 102)),
        ("givers", "１０１｜１０２", (101, 102)),
        ("givers", "200001.0", (200001,)),
        ("givers", "2.00001E+05", (200001,)),
        ("givers", str(LARGEST), (LARGEST,)),
        ("givers", "0", ()),
        ("group", "0", ""),
        ("group", "7.0", "7"),
        ("repeat", "Daily", "daily"),
        ("requires", "0", None),
        ("time_limit", "90s", 90),
        ("time_limit", "10 min", 600),
        ("time_limit", "1h30m", 5400),
        ("time_limit", "1.1H", 3960),
        ("time_limit", "1d", 86_400),
        ("time_limit", "0", 0),
        ("fail_on", "Died*5|left", (("died", 5), ("left", 0))),
        *[("auto_accept", word, True) for word in ("TRUE", "yes", "1", "是")],
        *[("can_abandon", word, False) for word in ("False", "no", "0", "否")],
        ("can_abandon", "", True),
        ("reward_items", "300*2|301|300", {300: 3, 301: 1}),
        ("reward_items", "300 × 2", {300: 2}),
        ("reward_items", "0", {}),
        ("reward_vars", "gold*90|honour*-5|luck*0.5", {"gold": 90, "honour": -5, "luck": 0.5}),
        ("reward_vars", f"gold*{LARGEST}", {"gold": LARGEST}),
        ("accept_talk", r"Left\|right, friend|你好，１", ("Left|right, friend", "你好，１")),
        ("description", "One\r\ntwo", "One\ntwo"),
        ("description", "#1 threat", "#1 threat"),
    ],
)
def test_a_cell_is_read(tmp_path, column, cell, value):
    assert getattr(load(tmp_path, one_cell(column, cell)).quests[1], column) == value


@pytest.mark.parametrize(
    ("column", "cell", "words"),
    [
        ("givers", "101,102", "101|102"),
        ("givers", "101， 102", "101|102"),
        ("givers", "101 102", "101|102"),
        ("givers", "1.23E+17", "as Text"),
        ("givers", "1,23E+17", "as Text"),
        ("givers", "2-Jan", "date"),
        ("givers", "1.000", "write 1000"),
        ("givers", "1.5", "whole number"),
        ("givers", "-1", "out of range"),
        ("givers", str(LARGEST + 1), "out of range"),
        pytest.param("givers", "9" * 5000, "whole number", id="endless-number"),
        ("givers", "#N/A", "formula error #N/A"),
        ("description", "#REF!", "formula error #REF!"),
        ("group", "N/A", "empty the cell"),
        ("repeat", "dayly", "did you mean daily?"),
        ("cooldown", "90", "no unit"),
        ("cooldown", "10:00", "not a duration"),
        ("cooldown", "-5m", "not a duration"),
        ("cooldown", "10ms", "not a duration"),
        ("cooldown", "0.5s", "whole seconds"),
        ("auto_accept", "maybe", "yes or no"),
        ("fail_on", "5*died", "not a kind"),
        ("reward_items", "300*0", "out of range"),
        ("reward_items", "300*2,301", "300*2|301"),
        ("reward_items", f"300*{LARGEST}|300", "out of range"),
        ("reward_choices", "300|300*2", "offered twice"),
        ("reward_vars", "gold*1,000", "without separators"),
        ("reward_vars", "gold*90 exp*5", "gold*90|exp*5"),
        ("reward_vars", "gold=90", "gold*90"),
        ("reward_vars", "90*gold", "gold*90"),
        ("reward_vars", "gold*nan", "whole number"),
        ("reward_vars", "gold*1|gold*2", "twice"),
        ("accept_talk", "One||three", "entry 2 is empty"),
    ],
)
def test_a_bad_cell_is_named_with_its_fix(tmp_path, column, cell, words):
    problem = only_problem(tmp_path, one_cell(column, cell))
    assert (problem.file, problem.line, problem.column, problem.quest) == ("data/quests.csv", 2, 3, 1)
    assert f"column {column}" in problem.message
    assert words in str(problem)


def with_chance(cell):
    objectives = f"quest;key;kind;targets;drop_from;drop_chance\n1;pelts;Collect;300;101;{cell}\n"
    return {"quests.csv": "id,name\n1,Wolves\n", "objectives.csv": objectives}


@pytest.mark.parametrize("cell", ["12.5", "12,5", "12.5%", "1.25E+01"])
def test_a_chance_is_a_percentage(tmp_path, cell):
    (objective,) = load(tmp_path, with_chance(cell)).quests[1].objectives
    assert (objective.kind, objective.drop_chance) == ("collect", 12.5)


@pytest.mark.parametrize("cell", ["101", "-1", "nan", "half"])
def test_a_chance_stays_between_0_and_100(tmp_path, cell):
    assert "0 to 100" in only_problem(tmp_path, with_chance(cell)).help
