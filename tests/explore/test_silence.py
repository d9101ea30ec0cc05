"""Worlds that look suspicious and are sound."""

import pytest
from worlds import ROOT

from questengine.tools.explore import explore

SOUND = {
    "an exclusive group": {
        "lua": "function Quest_OnAccept(p, q) Lua_Mession_Say(p, 'So be it.') end",
        "data": """
        quests = [
            {id = 1, name = "Law", givers = [10], group = "side"},
            {id = 2, name = "Crime", givers = [10], group = "side"},
            {id = 3, name = "Reward", givers = [10], requires = "done(1) or done(2)"},
            {id = 4, name = "Revenge", givers = [10], after = [3], requires = "not done(1)"},
        ]
        """,
    },
    "a choice of sides in a script": {
        "lua": """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "side") == 0 then
            Lua_Mession_Option(p, "Law", "Side", 1)
            Lua_Mession_Option(p, "Crime", "Side", 2)
          end
        end
        function Side(map, p, side) Lua_Mession_SetVar(p, "side", side) end
        function NPC_11_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "side") == 1 then Lua_Mession_OfferQuests(p) end
        end
        function NPC_12_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "side") == 2 then Lua_Mession_OfferQuests(p) end
        end
        """,
        "data": 'quests = [{id = 1, name = "Law", givers = [11]}, {id = 2, name = "Crime", givers = [12]}]',
    },
    "a stated condition": {
        "lua": "function NPC_11_OnDefault(map, p) Lua_Mession_SetVar(p, 'thief', 1) end",
        "data": 'quests = [{id = 1, name = "Trust", givers = [10], requires = "thief == 0"}]',
    },
    "a count of visits": {
        "lua": "function NPC_10_OnDefault(map, p) Lua_Mession_AddVar(p, 'visits', 1) end",
    },
    "a gift with a limit": {
        "lua": """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_AddVar(p, "gifts", 1) <= 20 then Lua_Mession_GiveItem(p, 7) end
        end
        """,
    },
    "a gift with a cooldown": {
        "lua": """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_Now() - Lua_Mession_GetVar(p, "last") < 3600 then return end
          Lua_Mession_SetVar(p, "last", Lua_Mession_Now())
          Lua_Mession_GiveItem(p, 7)
        end
        """,
    },
    "a fair bet": {
        "lua": """
        function NPC_10_OnDefault(map, p)
          Lua_Mession_SpendVar(p, "gold", 5)
          if math.random(2) == 1 then Lua_Mession_AddVar(p, "gold", 10) end
        end
        """,
        "settings": "[vars]\ngold = 50",
    },
    "a reward that its caller guards": {
        "lua": """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "paid") == 0 then NPC_10_OnPay(map, p) end
        end
        function NPC_10_OnPay(map, p) Lua_Mession_SetVar(p, "paid", 1) Lua_Mession_GiveItem(p, 7) end
        """,
    },
    "an event with the game's own arguments": {
        "lua": "function Event_3_Request(p, where) Lua_Mession_Say(p, where.name) end",
    },
    "a hook that takes anything": {
        "lua": "function NPC_10_OnTrade(map, p, ...) local offer = ... Lua_Mession_Say(p, offer.text) end",
    },
    "a festival": {
        "lua": """
        function NPC_10_OnDefault(map, p)
          local now = Lua_Mession_Now()
          if now >= 1798761600 and now < 1830000000 then Lua_Mession_OfferQuests(p) end
        end
        """,
        "data": 'quests = [{id = 1, name = "Feast", givers = [10]}]',
    },
    "a bounty": {
        "lua": "function Event_3_Request(p) Lua_Mession_AddVar(p, 'gold', 5) end",
        "data": 'triggers = [{kind = "kill", targets = [9], event = 3}]',
    },
    "a rare find": {
        "lua": """
        function NPC_11_OnDefault(map, p)
          if Lua_Mession_CountItem(p, 50) == 0 and math.random(20) == 1 then Lua_Mession_GiveItem(p, 50) end
        end
        """,
        "data": """
        items = [{id = 50, name = "Pearl", quest_item = true}]
        quests = [{id = 1, name = "Dive", givers = [10]}]
        objectives = [{quest = 1, key = "it", kind = "collect", targets = [50]}]
        """,
    },
    "a shop at night": {
        "lua": """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_Now() // 3600 % 24 < 4 then Lua_Mession_OfferQuests(p) end
        end
        """,
        "data": 'quests = [{id = 1, name = "Owl", givers = [10]}]',
    },
    "standing earned day by day": {
        "data": """
        quests = [
            {id = 1, name = "Chore", givers = [10], repeat = "daily", reward_vars = ["honour*3"]},
            {id = 2, name = "Knight", givers = [11], requires = "honour >= 200 and race == 'elf'"},
            {id = 3, name = "By the game"},
        ]
        """,
        "settings": "[vars]\nrace = 'human'",
    },
    "a quest on another map": {
        "lua": "function NPC_10_OnDefault(map, p) if map == 4 then Lua_Mession_OfferQuests(p) end end",
        "data": 'quests = [{id = 1, name = "Far", givers = [10]}]',
    },
    "a password": {
        "lua": """
        function NPC_10_OnDefault(map, p) Lua_Mession_Ask(p, "Password?", "Check") end
        function Check(map, p, text)
          if text ~= "mellon" then return NPC_10_OnDefault(map, p) end
          Lua_Mession_SetID(p, 5)
          Lua_Mession_Done(p, 5)
        end
        """,
    },
}


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_world_has_no_findings(found, name):
    assert found(**SOUND[name]) == []


@pytest.mark.parametrize("path", [ROOT, ROOT / "questengine" / "starter"], ids=["sample", "starter"])
def test_the_worlds_that_ship_are_finished_with_no_findings(path):
    result = explore(path, seconds=600, patience=0)
    assert result.findings == []
    assert result.quests_finished == result.quests > 0
