import zipfile

import pytest

from questengine import ContentError, Engine, Execute, Invoke

GREETING = 'function Greet()\n  return "你好"\nend\n'


def problems(world, **options):
    with pytest.raises(ContentError) as raised:
        world.open(**options)
    return raised.value.problems


@pytest.mark.parametrize(
    "saved",
    [GREETING.encode("utf-8-sig"), GREETING.encode("utf-16"), GREETING.replace("\n", "\r\n").encode()],
    ids=["BOM", "UTF-16", "CRLF"],
)
def test_a_script_as_an_editor_saves_it(world, saved):
    assert world.write("lua/npc/town/a.lua", saved).open().run(Invoke("Greet")).values == ["你好"]


def test_gbk_is_named_and_can_be_declared(world):
    [problem] = problems(world.write("lua/npc/a.lua", GREETING.encode("gbk")))
    assert (problem.file, problem.line) == ("lua/npc/a.lua", 2) and 'scripts = "gbk"' in problem.help
    world.write("questengine.toml", '[encoding]\nscripts = "gbk"')
    assert world.open().run(Invoke("Greet")).values == ["你好"]


def test_every_broken_file_is_reported_at_once_and_no_database_is_made(world):
    world.write("lua/npc/a.lua", "--\nfunction (").write("lua/events/b.lua", "--\n\nerror('no')")
    world.write("lua/lib/c.lua", "print(1，2)").write("lua/npc/d.lua", "require 'c'")
    found = {problem.file: problem for problem in problems(world)}
    assert {file: problem.line for file, problem in found.items()} == {
        "lua/npc/a.lua": 2,
        "lua/events/b.lua": 3,
        "lua/lib/c.lua": 1,
    }
    assert "full-width" in found["lua/lib/c.lua"].message
    assert not world.db.exists()


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("while true do end", "instructions"),
        ("local s = 'x' while true do s = s .. s end", "memory"),
        ("Lua_Mession_IsHave(1)", "while files load"),
        ("Lua_Mession_SetWorldVar('x', 1)", "while files load"),
        ("Roll = math.random(6)", "while files load"),
        ("function Lua_Mession_Done() end", "already defined, by the engine"),
        ("NPC_1_OnDefault = 5", "must be a function"),
        ("require 'absent'", "there is no lua/lib/absent.lua"),
        ("require '../npc/a'", "not found"),
    ],
)
def test_a_file_that_cannot_run_names_its_line(world, script, cause):
    world.write("questengine.toml", "[limits]\ninstructions = 100000")
    [problem] = problems(world.write("lua/npc/a.lua", f"-- first line\n{script}"))
    assert (problem.file, problem.line) == ("lua/npc/a.lua", 2) and cause in problem.message


def test_one_name_in_two_files_names_both(world):
    [problem] = problems(world.write("lua/npc/a.lua", GREETING).write("lua/npc/b.lua", "--\n" + GREETING))
    assert (problem.file, problem.line) == ("lua/npc/b.lua", 2) and "lua/npc/a.lua:1" in problem.message


def test_a_script_outside_the_three_folders_is_not_silently_skipped(world):
    world.write("lua/npc/._a.lua", b"\xff").write("lua/npc/notes.txt", "(").write("lua/a.lua", GREETING)
    assert [(problem.code, problem.file) for problem in problems(world)] == [
        ("misplaced-script", "lua/a.lua")
    ]


def test_a_module_runs_once_and_is_frozen(world):
    world.write("lua/lib/shop/prices.lua", "return { sword = 5 }").write(
        "lua/lib/unused.lua", "error('never')"
    )
    world.write("lua/npc/a.lua", "A = require 'shop.prices'").write(
        "lua/npc/b.lua", "B = require 'shop/prices'"
    )
    engine = world.open()
    assert engine.run(Execute("return A == B, require('shop.prices') == A, A.sword")).values == [
        True,
        True,
        5,
    ]
    assert "read-only" in engine.run(Execute("A.sword = 0")).detail


def test_a_module_first_required_in_a_handler_keeps_no_state(world):
    world.write("lua/lib/late.lua", "Leak = 1 return { n = 1 }")
    world.write("lua/lib/counter.lua", "local n = 0\nreturn function() n = n + 1 end")
    used, leak, write, counter = world.open().run_all(
        map(
            Execute,
            ["return require('late').n, Leak", "return Leak", "require('late').n = 2", "require 'counter'"],
        )
    )
    assert used.values == [1, 1] and not leak.ok and "read-only" in write.detail
    assert "lua/lib/counter.lua:2" in counter.detail


def test_modules_that_require_each_other_are_named(world):
    world.write("lua/lib/a.lua", "require 'b'").write("lua/lib/b.lua", "require 'a'")
    [problem] = problems(world.write("lua/npc/x.lua", "require 'a'"))
    assert problem.file == "lua/lib/b.lua" and "requires itself" in problem.message


def test_a_game_can_supply_the_scripts_from_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "scripts.zip", "w") as archive:
        archive.writestr("lua/lib/words.lua", "return { hello = '你好' }")
        archive.writestr("lua/npc/a.lua", "function Greet() return require('words').hello end")
        scripts = {name: archive.read(name) for name in archive.namelist()}
    with Engine(tmp_path, ":memory:", scripts=scripts) as engine:
        assert engine.run(Invoke("Greet")).values == ["你好"]


def test_a_folder_that_is_no_world_says_so(tmp_path):
    with pytest.raises(ContentError, match="not a world"):
        Engine(tmp_path)


def test_a_table_quest_can_follow_a_scripted_one(world):
    world.write("data/quests.csv", "id,name,after\n1,Next,200001")
    assert "no quest 200001" in problems(world)[0].message
    engine = world.start("function Finish(p) Lua_Mession_SetID(p, 200001) Lua_Mession_Done(p, 200001) end")
    assert engine.why(1, 1)
    engine.run(Invoke("Finish", [1]))
    assert not engine.why(1, 1)
