"""Mistakes beyond each check's own example, with the advice that they get."""

import pytest

from questengine import Registry
from questengine.plugin import ItemId, Player

IN_A_HOOK = [
    ("Lua_Mission_Done(p, 1)", "unknown-function", "did you mean Lua_Mession_Done?"),
    ("lua_mession_say(p, 'a')", "unknown-function", "did you mean Lua_Mession_Say?"),
    ("print(string.fromat('a'))", "unknown-function", "did you mean string.format?"),
    ("_G.Nothing()", "unknown-function", ""),
    ("later() local function later() end", "unknown-function", "known only below"),
    ("if p then local x = 1 else print(x) end", "unknown-global", "until its block ends"),
    ("local function f(playr) print(player, player) end", "unknown-global", "declared on line 2"),
    ("Lua_Mession_Accept(p, 77) Lua_Mission_Submit(p, 77)", "unknown-function", ""),
    ("local x = x", "unknown-global", ""),
    ("local reward = 1 print(rewrad)", "unknown-global", "did you mean reward?"),
    ("print(True)", "unknown-global", "did you mean true?"),
    ("print(null)", "unknown-global", "did you mean nil?"),
    ("print(arg[1])", "old-lua", "local arg = {...}"),
    ("setfenv(1, {})", "old-lua", "arguments"),
    ("print(math.pow(2, 3))", "old-lua", "a ^ b"),
    ("math.randomseed(1)", "not-in-sandbox", "remove it"),
    ("io.write('a')", "not-in-sandbox", "Lua_Mession_Effect"),
    ("Lua_Mession_SetID(map, p, 1)", "argument-count", "Lua_Mession_SetID(player, quest)"),
    ("Lua_Mession_GetID()", "argument-count", "[map,]"),
    ("Lua_Mession_GiveItem(Lua_Mession_GetID(p))", "argument-count", ""),
    ("local say = Lua_Mession_Say say(p)", "argument-count", ""),
    ("Lua_Mession_GiveItem(p, '300')", "argument-type", "without quotes"),
    ("Lua_Mession_GiveItem(p, 300, -1)", "argument-type", ""),
    ("Lua_Mession_GiveItem(p, 300, 1.5)", "argument-type", ""),
    ("Lua_Mession_GiveItem(p, { 300 })", "argument-type", ""),
    ("Lua_Mession_Say(p, nil)", "argument-type", ""),
    ("Lua_Mession_Done(p, Lua_Mession_IsHave(p))", "argument-type", ""),
    ("Lua_Mession_Option(p, 'Again', NPC_1001_OnDefault)", "argument-type", '"NPC_1001_OnDefault"'),
    ("Lua_Mession_SetVar(p, 'gold', function() end)", "argument-type", ""),
    ("Lua_Mession_GiveItem(300, p)", "argument-order", "Lua_Mession_GiveItem(player, item, [count])"),
    ("Lua_Mession_GetID(map)", "map-as-player", "pass p"),
    ("Lua_Mession_GetID(p, map)", "map-as-player", "pass p"),
    ("local who = map Lua_Mession_Close(who)", "map-as-player", ""),
    ("local function bye(who) Lua_Mession_Close(who) end bye(map)", "map-as-player", ""),
    ("local ITEMS = { potato = 3000 } Lua_Mession_GiveItem(p, ITEMS.potato)", "unknown-item", "300 (Potato)"),
    ("Lua_Mession_Accept(p, 11)", "unknown-quest", ""),
    ("Lua_Mession_GetProgress(p, 11, 'wolves')", "unknown-quest", ""),
    ("Lua_Mession_StartTimer(p, 5, 200010)", "unknown-event", "did you mean 200001?"),
    ("local function Buy() end Lua_Mession_Ask(p, 'What?', 'Buy')", "unknown-option-function", "local"),
    ("Lua_Mession_SpendVar(p, 'Gold', 1)", "unset-variable", "did you mean gold?"),
    ("print(Lua_Mession_GetWorldVar('gold'))", "unset-variable", "SetWorldVar"),
    ("Lua_Mession_SetVar(p, 'met_' .. map, 1) Lua_Mession_GetVar(p, 'seen_1')", "unset-variable", ""),
    ("Lua_Mession_Report(p, 'kill', 102)", "unheard-report", ""),
    ("Lua_Mession_Report(p, 'collect', 300)", "unheard-report", "GiveItem"),
    ("if not Lua_Mession_GetVar(p, 'met') then Lua_Mession_SetVar(p, 'met', true) end", "always-true", ""),
    (
        "local state = Lua_Mession_GetState(p, 1) print('Done' ~= state)",
        "unknown-state",
        "did you mean done?",
    ),
    ("local string name = 'a' print(name, string.upper(name))", "typed-local", "local name"),
    ("Lua_Mession_Say(p, '<colour=red>a</color>')", "broken-markup", "<color=...>"),
    ("Lua_Mession_Say(p, '<color>a</color>')", "broken-markup", "<color=...>"),
    ("Lua_Mession_Say(p, '<color=red a</color>')", "broken-markup", "<color=...>"),
    ("Lua_Mession_Say(p, '<B>a</B>')", "broken-markup", "<b>"),
    ("Lua_Mession_Say(p, [[a</b>]])", "broken-markup", "open it"),
    ("Lua_Mession_Say(p, '<b>a</i>')", "broken-markup", ""),
    ("Lua_Mession_Desc(p, '<goto=1,2>a</goto>')", "broken-markup", "map,x,y"),
    ("Lua_Mession_Say(p, '{nmae}')", "unfilled-placeholder", ""),
    ("Lua_Mession_Say(p, '{1} {2}', Lua_Mession_GetID(p))", "unfilled-placeholder", ""),
    ("Lua_Mession_Desc(p, '{1}')", "unfilled-placeholder", "only {name}"),
    ("Lua_Mession_Say(p, 'You have ' .. Lua_Mession_GetVar(p, 'gold'))", "joined-text", "{1}"),
    ("local name = Lua_Mession_GetName(p) Lua_Mession_Desc(p, 'Hi ' .. name)", "joined-text", "{name}"),
    ("Lua_Mession_Say(p, ('Hi %s'):format(Lua_Mession_GetName(p)))", "joined-text", "{name}"),
]

WHOLE_FILES = [
    ("function NPC_1001_onDefault() end", "misspelt-hook", "NPC_1001_OnDefault"),
    ("function Npc_1001_OnDefault() end", "misspelt-hook", "NPC_1001_OnDefault"),
    ("function NPC1001_OnDefault() end", "misspelt-hook", "NPC_1001_OnDefault"),
    ("function NPC_01001_OnDefault() end", "misspelt-hook", "NPC_1001_OnDefault"),
    ("function NPC_1001_Default() end", "misspelt-hook", "NPC_1001_OnDefault"),
    ("function NPC_OnDefault() end", "misspelt-hook", "NPC_<id>_OnDefault"),
    ("function npc_1001_OnTrade() end", "misspelt-hook", "NPC_1001_OnTrade"),
    ("NPC_1001_Name = 'Smith'", "misspelt-hook", "NPC_1001_NAME"),
    ("function Event_5_Reqeust() end", "misspelt-hook", "Event_5_Request"),
    ("function Events_5_Request() end", "misspelt-hook", "Event_5_Request"),
    ("function Quest_1_OnComplete() end", "misspelt-hook", "Quest_1_OnSubmit"),
    ("function Quest_OnAcept() end", "misspelt-hook", "Quest_OnAccept"),
    ("function Instance_7_OnExit() end", "misspelt-hook", "Instance_7_OnLeave"),
    ("function Quest_9_OnAccept(p) end", "unknown-quest", ""),
    ("function Instance_9_OnEnter(p) end", "unknown-instance", ""),
    ("function NPC_1001_OnDefault(map, p, npc) end", "hook-parameters", "(map, p)"),
    (
        "function NPC_1001_OnDefault(p) Lua_Mession_Close(p) Lua_Mession_Close(p) end",
        "map-as-player",
        "(map, p)",
    ),
    (
        "function Buy(p) Lua_Mession_Close(p) end function Menu(p) Lua_Mession_Option(p, 'Buy', 'Buy') end",
        "map-as-player",
        "Buy(map, p)",
    ),
    ("visits = 0 function Event_5_Request(p) visits = visits + 1 end", "handler-global", "SetVar"),
    ("Met = {} function Event_5_Request(p) table.insert(Met, p) end", "frozen-table", "SetVar"),
]


@pytest.mark.parametrize(("body", "code", "advice"), IN_A_HOOK)
def test_in_a_hook(check, body, code, advice):
    [problem] = check(f"function NPC_1001_OnDefault(map, p)\n{body}\nend")
    assert (problem.code, problem.line) == (code, 2)
    assert advice in problem.help


@pytest.mark.parametrize(("lua", "code", "advice"), WHOLE_FILES)
def test_whole_files(check, lua, code, advice):
    [problem] = check(f"-- the smith\n{lua}")
    assert (problem.code, problem.line) == (code, 2)
    assert advice in problem.help


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_columns_count_characters_whatever_the_line_ends(check, ending):
    lua = f"\ufeff-- 铁匠{ending}function F(){ending}  print('你好', nothing){ending}end"
    assert [(p.line, p.column) for p in check(lua.encode())] == [(3, 15)]


def test_ids_are_followed_into_libraries(check):
    lua = """
        local ids = require("ids")
        function Event_5_Request(p)
            Lua_Mession_GiveItem(p, ids.BRASS)
            ids.frist()
        end
    """
    library = "local M = {} M.BRASS = 301 function M.first() end return M"
    item, function = check(lua, {"lua/lib/ids.lua": library})
    assert (item.code, item.line) == ("unknown-item", 3)
    assert (function.code, function.line, function.help) == ("unknown-function", 4, "did you mean first?")


def test_a_library_that_nothing_requires_defines_nothing(check):
    library = "function Greet() end\nfunction Event_6_Request(p) end"
    hook, call = check("function Event_5_Request(p) Greet() end", {"lua/lib/talk.lua": library})
    assert (hook.code, hook.line) == ("hidden-hook", 2)
    assert call.code == "unknown-function" and 'require("talk")' in call.help


def test_a_slip_in_a_named_id_is_found_beside_a_general_hand_in(found):
    lua = """
        local WOLVES = 11
        function Event_5_Request(p) Lua_Mession_Accept(p, WOLVES) end
        function Event_6_Request(p, quest) Lua_Mession_Submit(p, quest) end
    """
    assert found(lua) == [("unknown-quest", 2)]


def test_a_prerequisite_whose_number_a_script_has_for_another_purpose(check):
    rows = {"data/quests_more.csv": "id,name,givers,after\n2,Bears,1002,300\n"}
    problem, consequence = check("function Event_5_Request(p) Lua_Mession_GiveItem(p, 300) end", rows)
    assert consequence.code == "unreachable"
    assert (problem.code, problem.file, problem.line, problem.quest) == ("unknown-quest", *rows, 2, 2)


def test_text_and_conditions_in_tables(check):
    rows = "id,name,givers,accept_talk,requires\n2,<b>Bears,1002,,lvl > 1\n3,Boars,1002,Hi {nmae},lvl > 2\n"
    problems = check(files={"data/quests_more.csv": rows})
    assert sorted((p.code, p.line, p.quest) for p in problems) == [
        ("broken-markup", 2, 2),
        ("unfilled-placeholder", 3, 3),
        ("unreachable", 2, 2),
        ("unreachable", 3, 3),
        ("unset-variable", 2, 2),
    ]


def test_a_games_own_functions_are_checked_by_their_signatures(found):
    registry = Registry.standard()

    @registry.function("Game_Mail")
    def mail(player: Player, item: ItemId) -> None:
        """Send an item."""

    lua = """
        function NPC_1001_OnDefault(map, p)
            Game_Mail(p, 300)
            Game_Mail(p)
            Game_Mail(map, 300)
            Game_Mail(p, 301)
        end
    """
    assert found(lua, registry=registry) == [("argument-count", 3), ("map-as-player", 4), ("unknown-item", 5)]


def test_globals_in_handlers_and_a_scripted_quest_are_not_errors(check):
    lua = """
        NPC_1_NAME = "Cook"
        function NPC_1_OnDefault(nMapID, nPlayerID)
            nQuest = Lua_Mession_GetID(nMapID, nPlayerID)
            Lua_Mession_SetID(nPlayerID, 51)
            Lua_Mession_Done(nPlayerID, nQuest)
        end
        function Event_52_Request(nPlayerID) Lua_Mession_SetItemID(nPlayerID, 52, 9) end
    """
    for base in ({}, None):
        problems = check(lua) if base is None else check(lua, base=base)
        assert {problem.severity for problem in problems} == {"warning"}


def test_a_suggestion_among_thousands_of_names(check):
    lua = "".join(f"function Greet_{n}_Warmly() end\n" for n in range(3000))
    problems = check(lua + "function F() Greet_1234_Wramly() Gret_2345_Warmly() end")
    assert [p.help for p in problems] == [
        "did you mean Greet_1234_Warmly?",
        "did you mean Greet_2345_Warmly?",
    ]
