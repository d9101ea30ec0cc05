import pytest
from content.helpers import load, only_problem, problems, quests_of

ROW = '[[quests]]\nid = 1\nname = "Wolves"\n'


@pytest.mark.parametrize(
    "cells",
    [
        'givers = [101, 102]\nreward_items = ["300*2", 301]\naccept_talk = ["A|B", "C"]\nauto_accept = true',
        'givers = "101|102"\nreward_items = "300*2|301"\naccept_talk = \'A\\|B|C\'\nauto_accept = "yes"',
        'Givers = [101, 102]\nreward_items = {300 = 2, 301 = 1}\naccept_talk = ["A|B", "C"]\nautoAccept = 1\n'
        'after = []\ngroup = ""\n"#note" = "check"',
    ],
)
def test_toml_gives_what_a_csv_file_gives(tmp_path, cells):
    csv = "id,name,givers,reward_items,accept_talk,auto_accept\n1,Wolves,101|102,300*2|301,A\\|B|C,1\n"
    from_toml = load(tmp_path / "a", {"north.toml": ROW + cells})
    assert quests_of(from_toml) == quests_of(load(tmp_path / "b", {"quests.csv": csv}))


def test_lines_are_not_misled_by_strings_comments_or_arrays(tmp_path):
    text = '''\
# [[quests]]
[[quests]]
id = 1
name = "a ] = { [[quests]] \\" #"
description = """
[[quests]]
givers = "quoted" ""
"""
accept_talk = [
  'givers = [',  # ]
  \'\'\'
[[quests]]\'\'\',
]
givers = "x"

  [[ "quests" ]]  # the second
  id = 2
  name = "B"
  "after" = [
    [1]
  ]
  enders = "y"
'''
    found = problems(tmp_path, {"w.toml": text})
    assert [(p.line, p.column, p.quest) for p in found] == [(14, 1, 1), (19, 3, 2), (22, 3, 2)]


def test_inline_rows_have_their_own_lines(tmp_path):
    text = 'quests = [\n  {id = 1, name = "A", givers = [1]},\n\n  {id = 2, name = "B", givers = "x"},\n]\n'
    problem = only_problem(tmp_path, {"w.toml": text})
    assert (problem.line, problem.column) == (4, 24)


@pytest.mark.parametrize(
    ("text", "code", "line", "words"),
    [
        (ROW + "cooldown = 10m\n", "bad-toml", 4, '"10m"'),
        (ROW + "group = “north”\n", "bad-toml", 4, "quotation mark"),
        (ROW + "givers = [1,", "bad-toml", 4, "not valid TOML"),
        pytest.param(ROW + "givers = " + "[" * 5000, "bad-toml", 0, "too deeply", id="deep"),
        (ROW + "giver = 1\n", "unknown-column", 4, "did you mean givers?"),
        (ROW + 'description = "a\\u0000"\n', "bad-value", 4, "NUL"),
        (ROW + 'description = ["a"]\n', "bad-value", 4, "one value"),
        (ROW + "givers = true\n", "bad-value", 4, "whole number"),
        (ROW + "\n[[quests]]\nid = 2\n", "missing-column", 5, "name"),
        (ROW + '[[quests.objectives]]\nkey = "a"\n', "unknown-column", 4, "table of their own"),
        ("\n" + ROW.replace("quests", "quest"), "unknown-table", 2, "did you mean quests?"),
        (ROW.replace("[[quests]]", "[quests]"), "bad-toml", 1, "[[quests]]"),
    ],
)
def test_a_fault_has_its_line_and_fix(tmp_path, text, code, line, words):
    problem = only_problem(tmp_path, {"w.toml": text})
    assert (problem.code, problem.line) == (code, line)
    assert words in str(problem)
