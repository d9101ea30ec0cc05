"""Sound scripts that look like mistakes. A false alarm costs a designer more than a miss."""

import pytest
from worlds import ROOT

from questengine.tools.check import check_world

IN_A_HOOK = [
    # scope
    "local x; x = 1; print(x)",
    "local x x = 1 print(x)",
    "local first\nlocal second = 2 first = second print(first)",
    "repeat local done = true until done",
    "for i = 1, 3 do print(i) end for k, v in pairs({}) do print(k, v) end",
    "local function down(n) if n > 0 then down(n - 1) end end down(2)",
    "local a <const>, b = 1, 2 print(a, b)",
    "goto last ::last::",
    "local t = { os = 1, arg = 2 } print(t.os, t.arg)",
    "local arg, os, module = {}, {}, 1 print(arg[1], os.time, module)",
    "local string = { shout = print } string.shout()",
    "local global = 1 print(global)",
    "local _ENV = { anything = 1 } local x = anything",
    'print(rawget(_G, "Optional"), _G.print, _VERSION, unpack({ 1 }), ("a"):upper())',
    "local t = {} function t:m() return self end t:m()",
    "local seen = {} seen[p] = true table.insert(seen, 1)",
    "print(QuestData[1].name, NPCQuest[1002].accepts, NpcDefaultTalk[1001])",
    "-- Lua_Mission_Done(p)，\n--[[ os.exit() ]] print('Lua_Mission_Done(p)，')",
    "print(0x7fffffffffffffff, 0xffffffffffffffff, 0x1p4, 1e400, 99999999999999999999, '\\u{4e2d}\\z  \\65')",
    # arguments
    "print(Lua_Mession_GetID(p), Lua_Mession_GetID(map, p))",
    "Lua_Mession_GiveItem(p, 300, nil) Lua_Mession_GiveItem(p, 300.0, 4 / 2) Lua_Mession_GiveItem(p, 0x12C)",
    "Lua_Mession_GiveItem(table.unpack({ p, 300 }))",
    "local function give(...) Lua_Mession_GiveItem(...) end give(p, 300)",
    "Lua_Mession_GiveItem(p, --[[ potato ]] 300)",
    'Lua_Mession_Say(p, 5) Lua_Mession_Effect(0, "weather", map, { rain = true })',
    'Lua_Mession_SetVar(p, "gold", nil) Lua_Mession_AddVar(p, "gold", -5)',
    "local item = 999 item = 300 Lua_Mession_GiveItem(p, item)",
    "local ids = { potato = 999 } ids.potato = 300 Lua_Mession_GiveItem(p, ids.potato)",
    "local ids = { a = 999 } local function fix(t) t.a = 300 end fix(ids) Lua_Mession_GiveItem(p, ids.a)",
    "local Lua_Mession_Say = print Lua_Mession_Say()",
    "for _, map in ipairs({ p }) do Lua_Mession_Close(map) end",
    "Lua_Mession_SetID(p, 0) Lua_Mession_SetItemID(p, 1, 0)",
    # scripted quests
    "Lua_Mession_Accept(p, 77) Lua_Mession_Submit(p, 77)",
    "Lua_Mession_SetID(p, 77) Lua_Mession_Done(p, Lua_Mession_GetID(p))",
    "for _, q in ipairs({ 77, 78 }) do Lua_Mession_Accept(p, q) end print(Lua_Mession_GetState(p, 77))",
    "Lua_Mession_Accept(p, 70 + math.random(9)) print(Lua_Mession_GetState(p, 77))",
    # variables and reports
    'Lua_Mession_AddVar(p, "visits", 1) print(Lua_Mession_GetVar(p, "visits"))',
    'Lua_Mession_SetVar(p, "met_" .. map, 1) print(Lua_Mession_GetVar(p, "met_5"))',
    'local function set(key) Lua_Mession_SetVar(p, key, 1) end set("a") print(Lua_Mession_GetVar(p, "a"))',
    'Lua_Mession_Report(p, "KILL", 101) Lua_Mession_Report(p, "kill", map)',
    'Lua_Mession_SetVar(p, "open", false) if Lua_Mession_GetVar(p, "open") then print(1) end',
    "print(Lua_Mession_CountItem(p, 300) or 0) if Lua_Mession_IsHave(p) then print(1) end",
    # text
    'Lua_Mession_Say(p, "1 < 2, a <b and 3 > 2 <sighs> <Iron Guild> <3 {} { a }")',
    'Lua_Mession_Say(p, "<color=#f00><b>{name}</b></color> <goto=1,2,3>x</goto><goto={1}>y</goto>", 1)',
    'Lua_Mession_Say(p, "A long <b>line" .. " in two</b> parts")',
    'local title = "sir" Lua_Mession_Say(p, "Hello, " .. title .. (map > 1 and "!" or "."))',
    'Lua_Mession_Say(p, "{price}", { price = 5 }) Lua_Mession_Say(p, "{description}", QuestData[1])',
    'Lua_Mession_Say(p, "{1} {2}", table.unpack({ 1, 2 }))',
    'Lua_Mession_Desc(p, "Potatoes: " .. Lua_Mession_CountItem(p, 300))',
    'Lua_Mession_Say(p, string.format("%.1f", map))',
]

WHOLE_FILES = [
    "function NPC_1001_OnDefeat(map, p) end function NPC_1001_OnTrade(map, p, item, count) end",
    "function NPC_1001_Shop(map, p) end function Quest_Helper() end function EventLog() end Quests = {}",
    "function Quest_1_OnDone(p) end function Quest_1_OnSubmit(p) Quest_1_OnDone(p) end",
    "function NPC_1001_OnThanks(p) Lua_Mession_Close(p) end\n"
    "function NPC_1001_OnDefault(map, p) NPC_1001_OnThanks(p) end",
    "function Quest_OnAccept(p, q) end function Instance_7_OnClose(run, reason) end",
    'NPC_1001_NAME = "Smith" EVENT_ID = 5 QUEST_1 = 1 NPC_NAME = "x" NPC_ID = 1001',
    "function NPC_1001_OnDefault(map, p) Later(p) end function Later(p) end",
    "local function setup() PRICES = {} PRICES.potato = 5 end setup()",
    'for _, id in ipairs({ 5 }) do _G["Event_" .. id .. "_Request"] = function(p) end end\n'
    "function NPC_1001_OnDefault(map, p) Lua_Mession_Events(p, 5) end",
    "function string.shout(s) return s end function NPC_1001_OnDefault(map, p) string.shout('a') end",
    "if _VERSION then function Pick() end else function Pick() end end",
    "function Pick() end local old = Pick function Pick() old() end",
    "local function menu(p) Lua_Mession_OfferQuests(p) end function NPC_1002_OnDefault(map, p) menu(p) end",
    'function NPC_1002_OnDefault(map, p) Lua_Mession_Option(p, "Work?", "Work") end\n'
    "function Work(map, p) Lua_Mession_OfferQuests(p) end",
    "function NPC_1002_OnDefault(map, p) Lua_Mession_Accept(p, 1) Lua_Mession_Submit(p, 1) end",
    "function Sum(a) return " + " + ".join(["a"] * 5000) + " end",
    "-- only a comment",
    "",
]


@pytest.mark.parametrize("body", IN_A_HOOK)
def test_in_a_hook(check, body):
    assert check(f"function NPC_1001_OnDefault(map, p)\n{body}\nend") == []


@pytest.mark.parametrize("lua", WHOLE_FILES, ids=lambda lua: lua[:60])
def test_whole_files(check, lua):
    assert check(lua) == []


def test_without_tables_any_npc_item_and_accepted_quest_goes(check):
    lua = "function NPC_5_OnDefault(map, p) Lua_Mession_GiveItem(p, 6) Lua_Mession_Accept(p, 7) end"
    assert check(lua, base={}) == []


def test_libraries_lend_their_globals_and_fields(check):
    files = {
        "lua/lib/old.lua": "function Greet(p) end",
        "lua/lib/shop/init.lua": "local M = { POTATO = 300 } function M.sell() end return M",
    }
    lua = """
        require "old"
        local shop = require("shop")
        function NPC_1001_OnDefault(map, p) Greet(p) shop.sell() Lua_Mession_GiveItem(p, shop.POTATO) end
    """
    assert check(lua, files) == []


def test_quests_that_scripts_start_and_end_need_no_npc(check):
    lua = """
        function Event_5_Request(p) Lua_Mession_Accept(p, 2) end
        function Quest_2_OnReady(p, quest) Lua_Mession_Submit(p, quest) end
    """
    assert check(lua, {"data/quests_more.csv": "id,name\n2,Bears\n"}) == []


def test_a_reward_sets_a_variable(check):
    rows = "id,name,givers,reward_vars,requires\n2,Bears,1002,fame*1,fame < 5\n"
    assert check(files={"data/quests_more.csv": rows}) == []


def test_the_sample_world():
    assert check_world(ROOT) == []
