"""A world that does not load is still checked, with one problem for each cause."""

import os

import pytest

from questengine.script.sources import MAX_BYTES

TYPO = "function Event_5_Request(p)\n  Lua_Mission_Close(p)\nend"


def places(problems):
    return [(problem.code, problem.file, problem.line) for problem in problems]


@pytest.mark.parametrize(
    ("line", "column", "words"),
    [
        ('print("你好，朋友"，1)', 14, "full-width comma"),
        ("print('，'）", 10, "full-width right parenthesis"),
        ("x = t【1】", 6, "full-width left black lenticular bracket"),
        ("print(“a”)", 7, "typographic left double quotation mark"),
        ("local\u3000x", 6, "full-width ideographic space"),
        ("print(你好)", 7, "outside quotes"),
        ("if a != 1 then end", 6, "~="),
        ("if a && b then end", 6, "writes and"),
        ("a += 1", 3, "x = x + 1"),
        ("if a = 1 then end", 6, "=="),
        ("// note", 1, "--"),
        ("local x = ]", 11, "unexpected symbol"),
    ],
)
def test_syntax_errors_name_their_cause(check, line, column, words):
    [problem] = check(f"-- ，\n{line}\n".encode())
    assert (problem.code, problem.line, problem.column) == ("syntax", 2, column)
    assert words in f"{problem.message} {problem.help}"


def test_what_a_file_with_a_syntax_error_defines_is_not_missed(check):
    broken = """
        PRICE = 5
        function Greet(p) Lua_Mession_Accept(p, 77) Lua_Mession_SetVar(p, "见过", 1)
        function Event_6_Request(p) end end end
    """
    user = """
        local double = PRICE * 2
        function Event_7_Request(p)
            Greet(p) Lua_Mession_Events(p, 6) Lua_Mession_Submit(p, 77) Lua_Mession_GetVar(p, "见过")
            Gret(p)
        end
    """
    problems = check(user, {"lua/events/a.lua": broken})
    assert places(problems) == [
        ("syntax", "lua/events/a.lua", 3),
        ("unknown-function", "lua/npc/smith.lua", 4),
    ]


def test_a_file_that_stops_loading_is_blamed_alone(check):
    problems = check("local double = PRICE * 2", {"lua/events/a.lua": "error('no')\nPRICE = 5"})
    assert places(problems) == [("load-error", "lua/events/a.lua", 1)]


def test_a_global_used_before_its_file_loads(found):
    assert found("PRICE = 5", {"lua/events/a.lua": "local double = PRICE * 2"}) == [("load-error", 1)]


def test_an_unknown_name_at_load_is_reported_once(found):
    assert found("local x = 1\nprint(nothing)") == [("unknown-global", 2)]


def test_module_is_one_mistake(check):
    library = {"lua/lib/shop.lua": "module(..., package.seeall)\nfunction sell() end"}
    problems = check('require "shop"\nfunction Event_5_Request(p) shop.sell() end', library)
    assert places(problems) == [("old-lua", "lua/lib/shop.lua", 1)]


def test_a_misspelt_event_is_not_also_missed_by_its_users(found):
    lua = "function Event_5_Reqeust(p) end\nfunction Event_6_Request(p) Lua_Mession_Events(p, 5) end"
    assert found(lua, {"data/triggers.csv": "kind,event\nkill,5\n"}) == [("misspelt-hook", 1)]


def test_a_trigger_with_no_event(found):
    assert found(files={"data/triggers.csv": "kind,event\nkill,5\n"}) == [("unknown-event", 2)]


def test_scripts_are_checked_beside_a_broken_table_but_not_against_it(check):
    lua = f"{TYPO}\nfunction Event_6_Request(p) Lua_Mession_Submit(p, 1) Lua_Mession_GetVar(p, 'fame') end"
    problems = check(lua, {"data/quests.csv": "id,name,repeat\n1,Wolves,often\n"})
    assert places(problems) == [
        ("bad-value", "data/quests.csv", 2),
        ("unknown-function", "lua/npc/smith.lua", 2),
    ]


def test_a_broken_plugin_hides_no_syntax_error_and_its_functions_are_not_missed(check):
    files = {"questengine.toml": 'plugins = ["no_such_plugin"]', "lua/events/a.lua": "x = = 1"}
    problems = check("function Event_5_Request(p) Game_Mail(p) Lua_Mession_Close() end", files)
    assert [problem.code for problem in problems] == ["syntax", "argument-count", "plugin"]


@pytest.mark.parametrize(
    ("file", "content", "code"),
    [
        ("lua/shared.lua", b"function Greet() end", "misplaced-script"),
        ("lua/npc/old.lua", "function Greet() end -- 你好".encode("gbk"), "encoding"),
    ],
)
def test_a_script_that_is_not_read_is_blamed_alone(check, file, content, code):
    [problem] = check("function Event_5_Request(p) Greet() end", {file: content})
    assert (problem.code, problem.file) == (code, file)


@pytest.mark.parametrize(
    ("file", "content", "code"),
    [
        ("data/quests_more.csv", "", "no-header"),
        ("data/monsters.csv", "id\n1\n", "unknown-table"),
        ("data/more.toml.txt", "", "unknown-format"),
        ("data/more.xlsx", "not a workbook", "bad-workbook"),
    ],
)
def test_problems_of_a_whole_file(check, file, content, code):
    assert [(problem.code, problem.file) for problem in check(files={file: content})] == [(code, file)]


def test_a_script_too_deep_to_check_is_named(found):
    assert found("function F(a) return a" + ".b" * 3000 + " end") == [("not-checked", 0)]


def test_a_script_that_never_finishes_loading(found):
    assert found("while true do end", {"questengine.toml": "[limits]\ninstructions = 10000"}) == [
        ("load-error", 1)
    ]


def test_names_that_stand_for_each_other_do_not_hang(found):
    lua = "function F(p) Lua_Mession_Say(p, A) end\nA = B .. B\nB = A .. A"
    assert ("load-error", 2) in found(lua)


@pytest.mark.parametrize(("extra", "expected"), [(0, []), (1, [("too-large", "lua/lib/big.lua", 0)])])
def test_a_script_may_be_just_as_large_as_the_limit(check, extra, expected):
    assert places(check(files={"lua/lib/big.lua": b"-" * (MAX_BYTES + extra)})) == expected


@pytest.mark.skipif(os.name != "posix", reason="making a link needs a privilege on Windows")
@pytest.mark.parametrize(
    ("file", "text", "code"),
    [("lua/lib/far.lua", "return 1", "unreadable"), ("data/triggers.csv", "kind,event", "unreadable-file")],
)
def test_a_link_to_a_missing_file_is_named(check, world, file, text, code):
    link = world.path / file
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(world.path / "elsewhere")
    assert places(check()) == [(code, file, 0)]
    assert check(files={"elsewhere": text}) == []
