import os

import pytest
from content.helpers import load, only_problem

from questengine.content import Catalogue, load_catalogue
from questengine.content.text import MAX_FILE_MB, decode
from questengine.problems import ContentError


def quest(id):
    return f"id,name\n{id},Wolves\n"


def test_a_world_needs_neither_data_nor_settings(tmp_path):
    assert load_catalogue(tmp_path) == Catalogue()


def test_files_of_one_table_add_up_across_folders(tmp_path):
    names = ["Quests.CSV", "north/quests-2.tsv", "quests.txt", "quests_south.csv"]
    quests = load(tmp_path, {name: quest(id) for id, name in enumerate(names, 1)}).quests
    assert [quest.source.file for quest in quests.values()] == [f"data/{name}" for name in names]


@pytest.mark.parametrize(
    "name",
    [
        "~$quests.xlsx",
        ".~lock.quests.csv#",
        "._quests.csv",
        "#quests.csv",
        "#old/quests.csv",
        "quests.csv.bak",
        "README.md",
        "notes.txt",
    ],
)
def test_what_is_not_content_is_skipped(tmp_path, name):
    assert list(load(tmp_path, {"quests.csv": quest(1), name: b"\xff\0"}).quests) == [1]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("quest.csv", "did you mean quests?"),
        ("quest.txt", "did you mean quests?"),
        ("任务.csv", "name it after"),
        ("world.xls", ".xlsx"),
        ("quests.json", ".csv"),
        ("world.toml.txt", "remove the .txt"),
    ],
)
def test_what_looks_like_content_is_never_skipped(tmp_path, name, words):
    problem = only_problem(tmp_path, {name: quest(1)})
    assert problem.file == f"data/{name}"
    assert words in problem.help


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    load(tmp_path, {"quests.csv": quest(1)})
    os.truncate(tmp_path / "data/quests.csv", MAX_FILE_MB * 2**20 + 1)
    assert only_problem(tmp_path, {}).code == "too-large"


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_looping_link_is_read_once_and_a_broken_one_is_reported(tmp_path):
    load(tmp_path, {"quests.csv": quest(1)})
    (tmp_path / "data/again").symlink_to(tmp_path / "data")
    (tmp_path / "data/npcs.csv").symlink_to(tmp_path / "gone")
    problem = only_problem(tmp_path, {})
    assert (problem.code, problem.file) == ("unreadable-file", "data/npcs.csv")


@pytest.mark.parametrize(("saved", "declared"), [("utf-16", "utf-8"), ("utf-8-sig", "gbk"), ("gbk", "gbk")])
def test_decode_takes_the_bom_or_else_the_declared_encoding(saved, declared):
    assert decode("-- 自由".encode(saved), declared, "lua/a.lua", "scripts") == "-- 自由"


def test_decode_names_the_line_and_the_setting():
    with pytest.raises(ContentError) as caught:
        decode("\n\n-- 自由".encode("gbk"), "utf-8", "lua/a.lua", "scripts")
    (problem,) = caught.value.problems
    assert (problem.file, problem.line) == ("lua/a.lua", 3)
    assert 'scripts = "gbk"' in problem.help
