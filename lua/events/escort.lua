-- Quest 7. Its row fails it after ten minutes, or when the game reports that the beekeeper died.
-- These hooks ask the game to move her, and add an ambush.

local BEEKEEPER, WOLF = 1008, 102

function Quest_7_CanAccept(player, quest)
  if Lua_Mession_GetInstance(player) ~= 0 then
    return false, "the beekeeper will not set foot in the crypt"
  end
end

function Quest_7_OnAccept(player, quest)
  Lua_Mession_Effect(player, "Follow", BEEKEEPER)
  -- Started in the quest's hook, so it ends when the quest does.
  Lua_Mession_StartTimer(player, 60, 701)
end

function Event_701_Request(player)
  if Lua_Mession_GetState(player, 7) == "active" then
    Lua_Mession_Effect(player, "Ambush", WOLF, 2)
    Lua_Mession_Say(player, "<color=red>Wolves!</color> Keep them off her.")
  end
end

local function part_ways(player)
  Lua_Mession_Effect(player, "StopFollowing", BEEKEEPER)
end

function Quest_7_OnSubmit(player, quest)
  part_ways(player)
end

function Quest_7_OnAbandon(player, quest)
  part_ways(player)
end

function Quest_7_OnFail(player, quest)
  part_ways(player)
  Lua_Mession_Say(player, "The beekeeper is carried back to the edge of the woods. You can try again.")
end
