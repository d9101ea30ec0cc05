-- A timed dungeon for up to three players. Its rows are in data/crypt.toml.

local quests = require("quests")

local QUEST, CRYPT, ABBOT = 8, 1, 104

function NPC_1009_OnDefault(map, player)
  if Lua_Mession_GetInstance(player) ~= 0 then
    Lua_Mession_Option(player, "Climb back out", "Crypt_Leave")
  elseif quests.is_unfinished(player, QUEST) then
    Lua_Mession_Option(player, "Open the crypt", "Crypt_Open")
    local run = Lua_Mession_GetWorldVar("latest_crypt_run")
    local leader = Lua_Mession_GetInstancePlayers(run)[1]
    if leader then
      Lua_Mession_Option(player, "Join {2}", "Crypt_Join", run, Lua_Mession_GetName(leader))
    end
  elseif Lua_Mession_OfferQuests(player) == 0 then
    Lua_Mession_Say(player, "The crypt opens once a week, to those who have settled the river's business and carry a lantern.")
  end
end

function Crypt_Open(map, player)
  local run = Lua_Mession_CreateInstance(CRYPT)
  Lua_Mession_SetWorldVar("latest_crypt_run", run)
  Lua_Mession_EnterInstance(player, run)
end

function Crypt_Join(map, player, run)
  Lua_Mession_EnterInstance(player, run)
end

function Crypt_Leave(map, player)
  Lua_Mession_LeaveInstance(player)
end

-- Only the game can move a player, so these ask it to with an effect.
function Instance_1_OnEnter(player, run)
  Lua_Mession_Effect(player, "Teleport", 9, run)
  Lua_Mession_Say(player, "The steps are still wet. You have <b>fifteen minutes</b>.")
end

function Instance_1_OnLeave(player, run)
  Lua_Mession_Effect(player, "Teleport", 1, 0)
end

function Instance_1_OnClose(run, reason)
  if reason == "timeout" then
    for _, player in ipairs(Lua_Mession_GetInstancePlayers(run)) do
      Lua_Mession_Say(player, "<color=red>The river pours back in.</color>")
      if quests.is_unfinished(player, QUEST) then
        Lua_Mession_Fail(player, QUEST)
      end
    end
  end
end

-- The bell is rung. A trigger runs once for each member of the party, so the run remembers it.
function Event_801_Request(player)
  local run = Lua_Mession_GetInstance(player)
  if run ~= 0 and Lua_Mession_GetInstanceVar(run, "bell_rung") == 0 then
    Lua_Mession_SetInstanceVar(run, "bell_rung", 1)
    Lua_Mession_Effect(0, "Spawn", ABBOT, run)
    Lua_Mession_Say(player, "Something answers from under the water.")
  end
end

-- The abbot is killed: everyone inside gets the credit.
function Event_802_Request(player)
  local run = Lua_Mession_GetInstance(player)
  if run ~= 0 and Lua_Mession_GetInstanceVar(run, "bell_rung") == 1 then
    for _, member in ipairs(Lua_Mession_GetInstancePlayers(run)) do
      Lua_Mession_Report(member, "clear", CRYPT)
    end
    Lua_Mession_CloseInstance(run)
  end
end

function Quest_8_OnSubmit(player, quest)
  if Lua_Mession_GetProgress(player, quest, "wights") == 4 then
    Lua_Mession_AddVar(player, "gold", 20)
    Lua_Mession_Say(player, "And twenty more for the wights.")
  end
end
