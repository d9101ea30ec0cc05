from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import pytest
from content.helpers import load, only_problem, quests_of, workbook

from questengine.content import xlsx_markup

QUESTS = [["id", "name"], [1, "Wolves"]]
OBJECTIVE_COLUMNS = ["quest", "key", "kind", "targets", "drop_from", "drop_chance"]


def test_a_workbook_gives_what_a_csv_file_gives(tmp_path):
    sheet = [
        [],
        [None, "Quests of the north"],
        [None, "ID", "Name", "Givers", "Auto accept", "group", "description"],
        [None, "int", "string", "int[]", "bool", "int", "string"],
        [None, 200001.0, 1984, 101, True, 7, "Two\nlines"],
        [None, str(2**63 - 1), "Last", "101|102", 0],
    ]
    csv = (
        "id,name,givers,auto_accept,group,description\n"
        f'200001,1984,101,yes,7,"Two\nlines"\n{2**63 - 1},Last,101|102,no,,\n'
    )
    book = workbook({"Read me": [["Ask first."]], "#old": QUESTS, "Sheet3": [], "Quests north": sheet})
    from_book = load(tmp_path / "a", {"world.xlsx": book, "~$world.xlsx": b"\0lock"})
    assert quests_of(from_book) == quests_of(load(tmp_path / "b", {"quests.csv": csv}))
    assert str(from_book.quests[200001].source) == "data/world.xlsx:5 (sheet Quests north)"


def test_a_lone_sheet_may_take_its_table_from_the_file_name(tmp_path):
    assert list(load(tmp_path, {"quests.xlsx": workbook({"Sheet1": QUESTS})}).quests) == [1]


def test_a_sheet_of_rows_that_names_no_table_is_reported(tmp_path):
    problem = only_problem(tmp_path, {"world.xlsx": workbook({"quests": QUESTS, "npc": QUESTS})})
    assert (problem.code, problem.message) == ("unknown-table", "sheet npc names no table")
    assert "did you mean npcs?" in problem.help


@pytest.mark.parametrize(
    ("cell", "shown", "words"),
    [
        (2**53 + 2, "0", "as Text"),
        (1234567890123450, "0", "as Text"),
        (date(2024, 1, 2), "d-mmm", "date"),
        ("#N/A", "General", "formula error #N/A"),
        ("=100+1", "General", "no saved result"),
        (101102, "#,##0", "101|102"),
    ],
)
def test_a_value_that_the_spreadsheet_changed_is_named_by_sheet_and_cell(tmp_path, cell, shown, words):
    book = workbook({"quests": [[], ["id", "name", "givers"], [1, "Wolves", cell]]}, {"C3": shown})
    problem = only_problem(tmp_path, {"world.xlsx": book})
    assert (problem.line, problem.column, problem.quest) == (3, 3, 1)
    assert problem.message.startswith("sheet quests, cell C3: column givers")
    assert words in str(problem)


def test_a_formula_gives_its_saved_result(tmp_path):
    source = ZipFile(BytesIO(workbook({"quests": [["id", "name"], ["=100+1", "Wolves"]]})))
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as calculated:
        for name in source.namelist():
            part = source.read(name).replace(b"<v></v>", b"<v />").replace(b"<v/>", b"<v />")
            calculated.writestr(name, part.replace(b"<v />", b"<v>101</v>"))
    assert list(load(tmp_path, {"world.xlsx": saved.getvalue()}).quests) == [101]


@pytest.mark.parametrize(
    ("cell", "shown", "chance"),
    [(0.5, "0%", 50), (0.07, "0.0%", 7), (1, "0%", 100), (0.5, "General", 0.5), (50, '0"%"', 50)],
)
def test_a_chance_is_what_the_cell_shows(tmp_path, cell, shown, chance):
    objectives = [OBJECTIVE_COLUMNS, [1, "pelts", "collect", 300, 101, cell]]
    book = workbook({"quests": QUESTS, "objectives": objectives}, {"F2": shown})
    assert load(tmp_path, {"world.xlsx": book}).quests[1].objectives[0].drop_chance == chance


def test_a_cell_merged_downwards_fills_each_row(tmp_path):
    book = workbook({"quests": [["id", "name", "givers"], [1, "A", 101], [2, "B"]]}, merge="C2:C4")
    assert [quest.givers for quest in quests_of(load(tmp_path, {"world.xlsx": book}))] == [(101,), (101,)]


@pytest.mark.parametrize("content", [b"", b"id,name\n1,A\n", workbook({"quests": QUESTS})[:900]], ids=len)
def test_a_damaged_workbook_is_a_problem(tmp_path, content):
    assert only_problem(tmp_path, {"world.xlsx": content}).code == "bad-workbook"


def test_a_stray_far_cell_is_refused_before_the_sheet_is_allocated(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(saved := BytesIO())
    problem = only_problem(tmp_path, {"quests.xlsx": saved.getvalue()})
    assert problem.code == "too-large"
    assert "XFD1048576" in problem.help


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_markup, "MAX_UNPACKED_MB", 0)
    assert only_problem(tmp_path, {"world.xlsx": workbook({"quests": QUESTS})}).code == "too-large"
