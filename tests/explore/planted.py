"""Small worlds with one fault each. `<<broken|mended>>` marks where the two versions differ."""

import re
from typing import NamedTuple


class Planted(NamedTuple):
    code: str
    quest: int | None
    steps: list[str]  # of the scenario, without expectations
    lua: str = ""
    data: str = ""
    settings: str = ""

    def files(self, mended):
        return [re.sub(r"<<(.*?)\|(.*?)>>", rf"\{1 + mended}", text, flags=re.S) for text in self[3:]]


KEY_QUEST = """
items = [{id = 50, name = "Key", quest_item = true}, {id = 51, name = "Stone"}, {id = 52, name = "Twig"}]
quests = [{id = 1, name = "Door", givers = [10]}]
objectives = [{quest = 1, key = "key", kind = "collect", targets = [50]}]
"""

PLANTED = {
    "error four choices deep": Planted(
        "script-error",
        None,
        ["click 10", 'choose "Left"', 'choose "Right"', 'choose "Right"', 'choose "Left"'],
        """
        function Walk(map, p, path)
          if path == "lrrl" then return <<Lua_Mession_Say(p, "gold: " .. nil)|true>> end
          if #path < 5 then
            Lua_Mession_Option(p, "Left", "Walk", path .. "l")
            Lua_Mession_Option(p, "Right", "Walk", path .. "r")
            Lua_Mession_Option(p, "Up", "Walk", path .. "u")
          end
        end
        function NPC_10_OnDefault(map, p) Walk(map, p, "") end
        """,
    ),
    "error behind two flags and a level": Planted(
        "script-error",
        None,
        ["click 11", "click 12", "set-var level 30", "click 10"],
        """
        function NPC_11_OnDefault(map, p) Lua_Mession_SetVar(p, "a", 1) end
        function NPC_12_OnDefault(map, p) Lua_Mession_SetVar(p, "b", 1) end
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "a") == 1 and Lua_Mession_GetVar(p, "b") == 1 then
            if Lua_Mession_GetVar(p, "level") >= 30 then <<error("no")|>> end
          end
        end
        """,
        settings="[vars]\nlevel = 1",
    ),
    "error in a timer": Planted(
        "script-error",
        None,
        ["click 10", "skip 1m30s", "tick"],
        """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "lit") == 0 then Lua_Mession_StartTimer(p, 90, 5, "fuse") end
          Lua_Mession_SetVar(p, "lit", true)
        end
        function Event_5_Request(p, what) Lua_Mession_Say(p, what:<<uper|upper>>()) end
        """,
    ),
    "error with a full bag": Planted(
        "script-error",
        None,
        ["give-item 900000001", "give-item 900000002", "click 10"],
        """
        function NPC_10_OnDefault(map, p)
          if not Lua_Mession_CanGiveItem(p, 7) then Lua_Mession_<<Sya|Say>>(p, "Your bag is full.") end
        end
        """,
        settings="bag_slots = 2",
    ),
    "error on abandoning": Planted(
        "script-error",
        None,
        ["click 10", 'choose "Walk"', 'abandon "Walk"'],
        "function Quest_1_OnAbandon(p, q) Lua_Mession_Say(<<player|p>>, 'Pity.') end",
        'quests = [{id = 1, name = "Walk", givers = [10]}]',
    ),
    "error after an answer": Planted(
        "script-error",
        None,
        ["click 10", 'choose "How many?" answer "no idea"'],
        """
        function NPC_10_OnDefault(map, p) Lua_Mession_Ask(p, "How many?", "Count") end
        function Count(map, p, text) Lua_Mession_Say(p, "{1}", (tonumber(text)<<| or 0>>) + 1) end
        """,
    ),
    "never offered": Planted(
        "never-offered",
        2,
        [],
        "function NPC_11_OnDefault(map, p) Lua_Mession_Say(p, 'Hm.') <<|Lua_Mession_OfferQuests(p)>> end",
        'quests = [{id = 1, name = "A", givers = [10]}, {id = 2, name = "B", givers = [11]}]',
    ),
    "never finished": Planted(
        "never-finished",
        77,
        ["click 10", "call-npc 10 OnSearch"],
        """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetItemID(p, 77) == <<301|300>> then Lua_Mession_Done(p, 77)
          else Lua_Mession_SetID(p, 77) end
        end
        function NPC_10_OnSearch(map, p) Lua_Mession_SetItemID(p, 77, 300) end
        """,
    ),
    "dead end by dropping": Planted(
        "dead-end",
        1,
        ["click 11", 'take-item "Key"'],
        """
        function NPC_11_OnDefault(map, p)
          if <<Lua_Mession_GetVar(p, "given")|Lua_Mession_CountItem(p, 50)>> == 0 then
            Lua_Mession_GiveItem(p, 50)
            Lua_Mession_SetVar(p, "given", 1)
          end
        end
        """,
        KEY_QUEST,
    ),
    "dead end by a full bag": Planted(
        "dead-end",
        1,
        ['give-item "Stone"', 'give-item "Twig"', "click 11"],
        """
        function NPC_11_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "missed") == 0 and Lua_Mession_CountItem(p, 50) == 0 then
            if Lua_Mession_CanGiveItem(p, 50) then Lua_Mession_GiveItem(p, 50)
            else <<Lua_Mession_SetVar(p, "missed", 1)|>> end
          end
        end
        """,
        KEY_QUEST,
        "bag_slots = 2",
    ),
    "dead end by abandoning": Planted(
        "dead-end",
        1,
        ["click 10", 'choose "Once"', 'abandon "Once"'],
        """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetState(p, 1) ~= "failed" <<|or true>> then Lua_Mession_OfferQuests(p) end
        end
        """,
        'quests = [{id = 1, name = "Once", givers = [10]}]',
    ),
    "dead end by the clock": Planted(
        "dead-end",
        1,
        ["click 10", 'choose "Run"', "skip 10m", "tick"],
        """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "late") == 0 then Lua_Mession_OfferQuests(p) end
        end
        function Quest_1_OnFail(p, q) <<Lua_Mession_SetVar(p, "late", 1)|>> end
        """,
        'quests = [{id = 1, name = "Run", givers = [10], time_limit = "10m"}]',
    ),
    "dead end by an option": Planted(
        "dead-end",
        1,
        ["click 10", 'choose "Insult him"'],
        """
        function NPC_10_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "angry") == 1 then return end
          Lua_Mession_OfferQuests(p)
          Lua_Mession_Option(p, "Insult him", "Insult")
        end
        function Insult(map, p) Lua_Mession_SetVar(p, "angry", 1) end
        <<|function NPC_11_OnDefault(map, p)
          if Lua_Mession_GetVar(p, "x") == 1 and Lua_Mession_GetVar(p, "y") == 1 then
            Lua_Mession_SetVar(p, "angry", 0)
          end
        end
        function NPC_12_OnDefault(map, p) Lua_Mession_SetVar(p, "x", 1) end
        function NPC_13_OnDefault(map, p) Lua_Mession_SetVar(p, "y", 1) end>>
        """,
        'quests = [{id = 1, name = "Favour", givers = [10]}]',
    ),
    "dead end by a lost start item": Planted(
        "dead-end",
        1,
        ["click 10", 'choose "Post"', 'take-item "Letter"'],
        data="""
        items = [{id = 50, name = "Letter", quest_item = true}]
        quests = [{id = 1, name = "Post", givers = [10], enders = [11], start_items = [50]}]
        objectives = [{quest = 1, key = "it", kind = "collect", targets = [50]<<|, drop_from = [9]>>}]
        """,
    ),
    "no way out": Planted(
        "no-way-out",
        None,
        ["click 10", 'choose "Enter"', 'choose "North"'],
        """
        function NPC_10_OnDefault(map, p)
          Lua_Mession_Option(p, "Enter", "Hall")
          Lua_Mession_Option(p, "Leave", "Leave")
        end
        function Hall(map, p) Lua_Mession_Option(p, "North", "Cellar") end
        function Cellar(map, p)
          Lua_Mession_AddVar(p, "steps", 1)
          Lua_Mession_Option(p, "South", "Hall")
          <<|if Lua_Mession_GetVar(p, "steps") > 6 then Lua_Mession_Option(p, "Out", "Leave") end>>
        end
        function Leave(map, p) end
        """,
    ),
    "a gift every time": Planted(
        "free-loop",
        None,
        ["click 10", "click 10"],
        """
        function NPC_10_OnDefault(map, p)
          <<|if Lua_Mession_GetVar(p, "day") == Lua_Mession_Today() then return end>>
          Lua_Mession_SetVar(p, "day", Lua_Mession_Today())
          Lua_Mession_AddVar(p, "gold", 5)
        end
        """,
    ),
    "paid on accepting": Planted(
        "free-loop",
        1,
        ["click 10", 'choose "Hunt"', 'abandon "Hunt"'] * 2,
        "function Quest_1_<<OnAccept|OnSubmit>>(p, q) Lua_Mession_GiveItem(p, 7) end",
        """
        quests = [{id = 1, name = "Hunt", givers = [10], repeat = "always"}]
        objectives = [{quest = 1, key = "k", kind = "kill", targets = [9]}]
        """,
    ),
    "a repeatable errand": Planted(
        "free-loop",
        1,
        ["click 10", 'choose "Hi"', "click 10", 'choose "Hand in: Hi"'] * 2,
        data="""
        [[quests]]
        id = 1
        name = "Hi"
        givers = [10]
        repeat = "always"
        reward_vars = ["gold*1"]
        <<|cooldown = "1h">>
        """,
    ),
    "selling for more than the price": Planted(
        "free-loop",
        None,
        ["set-var gold 10", *["click 10", 'choose "Buy"', "click 11", 'choose "Sell"'] * 2],
        """
        function NPC_10_OnDefault(map, p) Lua_Mession_Option(p, "Buy", "Buy") end
        function NPC_11_OnDefault(map, p) Lua_Mession_Option(p, "Sell", "Sell") end
        function Buy(map, p) Lua_Mession_SpendVar(p, "gold", 10) Lua_Mession_GiveItem(p, 7) end
        function Sell(map, p) Lua_Mession_TakeItem(p, 7) Lua_Mession_AddVar(p, "gold", <<12|10>>) end
        """,
        settings="[vars]\ngold = 0",
    ),
}
