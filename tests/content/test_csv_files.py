import pytest
from content.helpers import load, only_problem, problems, quests_of

from questengine.content.catalogue import Quest

CLEAN = "id,name,givers,auto_accept\n1,狼群,101|102,yes\n2,Pelts,101,\n"
HEADER, FIRST, SECOND = CLEAN.splitlines(keepends=True)
QUESTS = [
    Quest(1, "狼群", givers=(101, 102), enders=(101, 102), auto_accept=True),
    Quest(2, "Pelts", givers=(101,), enders=(101,)),
]
SAVED = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "separator-line": "sep=;\n" + CLEAN.replace(",", ";"),
    "titles": "Quests, north, by name, draft\n\n编号;名称\n" + CLEAN.replace(",", ";"),
    "types-below": HEADER + "int,string,int[],bool\n" + FIRST + SECOND,
    "types-above": "int,string,list<int>,bool\n" + CLEAN,
    "headings": " ID ,Name,GIVERS,Auto Accept\n" + FIRST + SECOND,
    "blank-rows": "\n,,,\n" + HEADER + FIRST + "\n" + SECOND + ",,,,,,\n,,,\n",
    "trailing-separators": HEADER + (FIRST + SECOND).replace("\n", ",,\n"),
    "short-row": CLEAN.removesuffix(",\n"),
    "indented": "".join(f",{line}" for line in (HEADER, FIRST, "# soon,x\n", SECOND)),
    "spaces": CLEAN.replace(",", ", "),
    "comment-rows": "#id,name,givers,enders,after\n" + HEADER + "#3,Cut,101,\n" + FIRST + SECOND,
    "comment-column": "#note," + HEADER + "check," + FIRST + "," + SECOND,
    "joined-files": HEADER + FIRST + HEADER + SECOND,
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, form):
    assert quests_of(load(tmp_path, {"quests.csv": SAVED[form]})) == QUESTS


@pytest.mark.parametrize(
    ("content", "code", "line", "words"),
    [
        (CLEAN.encode("gbk"), "encoding", 2, 'tables = "gbk"'),
        ("id,name\n".encode("utf-16-le"), "encoding", 1, "UTF-16"),
        (CLEAN.replace("101|102", "101,102"), "extra-cells", 2, "101|102"),
        ("id,name,givers,enders\n1,A,101,102,\n2,B,101,\n", "extra-cells", 2, "101|102"),
        ("id,name,\n1,A,101\n2,B,102\n", "unnamed-column", 2, "'101'"),
        (CLEAN + "#N/A,Lost,101,\n", "bad-value", 4, "#N/A"),
        (CLEAN + ",#1 fan,101,\n", "missing-value", 4, "column id"),
        (CLEAN + '3,"Open,101,\n4,Next,101,\n', "bad-csv", 4, "quote"),
        (FIRST + HEADER + SECOND, "row-above-header", 1, "below the header"),
        (FIRST + SECOND, "no-header", 1, "id,name"),
        ("", "no-header", 0, "empty"),
        (CLEAN.replace("givers", "giver"), "unknown-column", 1, "did you mean givers?"),
        (CLEAN.replace("name", "nme"), "unknown-column", 1, "did you mean name?"),
        (CLEAN.replace("auto_accept", "Name"), "duplicate-column", 1, "name"),
        ("id,givers\n1,101\n2,101\n", "missing-column", 1, "name"),
        ('id,name,givers\n1,"Two\nlines",101\n2,B,x\n', "bad-value", 4, "'x'"),
    ],
)
def test_an_ambiguous_file_gets_one_message_with_the_cause(tmp_path, content, code, line, words):
    problem = only_problem(tmp_path, {"quests.csv": content})
    assert (problem.code, problem.file, problem.line) == (code, "data/quests.csv", line)
    assert words in str(problem)


def test_a_declared_encoding_applies_to_csv_but_not_to_a_bom_or_to_toml(tmp_path):
    files = {
        "quests.csv": CLEAN.encode("gbk"),
        "quests_bom.csv": "id,name\n3,山贼\n".encode("utf-8-sig"),
        "more.toml": '[[quests]]\nid = 4\nname = "村长"\n',
    }
    quests = load(tmp_path, files, '[encoding]\ntables = "gbk"').quests
    assert [quests[id].name for id in (1, 3, 4)] == ["狼群", "山贼", "村长"]


def test_every_bad_cell_of_a_row_is_reported(tmp_path):
    found = problems(tmp_path, {"quests.csv": HEADER + "0,,x,perhaps\n"})
    assert [(problem.line, problem.column) for problem in found] == [(2, 1), (2, 2), (2, 3), (2, 4)]
