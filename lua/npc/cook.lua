-- The cook's two errands have no table row: they are scripted quests, kept in the player's current mission.
-- `questengine stress` plays the potato errand, so keep OnDefault, OnEvents and OnSubmit short.

local POTATO_QUEST, POTATO = 200001, 300
local BRASS_QUEST, BRASS = 200002, 301

-- A click hands in the current errand, or starts the one for a potato.
function NPC_1001_OnDefault(map, player)
  if Lua_Mession_IsHave(player) then
    NPC_1001_OnSubmit(map, player, Lua_Mession_GetID(map, player))
  else
    Lua_Mession_SetID(player, POTATO_QUEST)
    Lua_Mession_Desc(player, "The stew is one potato short. Dig one up for me, would you?")
  end
end

-- The porter's menu leads here.
function NPC_1001_OnBrass(map, player)
  if Lua_Mession_SetID(player, BRASS_QUEST) then
    Lua_Mession_Desc(player, "The cook's kettle leaks. Find a scrap of brass to patch it.")
  else
    Lua_Mession_Error(player, "Finish the cook's other errand first.")
  end
end

-- The player searches: this runs the current errand's event, in lua/events/errands.lua.
function NPC_1001_OnEvents(map, player)
  local quest = Lua_Mession_GetID(map, player)
  if quest ~= 0 then
    Lua_Mession_Events(player, quest)
  end
end

function NPC_1001_OnSubmit(map, player, quest)
  local item = Lua_Mession_GetItemID(player, quest)
  if (quest == POTATO_QUEST and item == POTATO) or (quest == BRASS_QUEST and item == BRASS) then
    Lua_Mession_Done(player, quest)
  else
    Lua_Mession_Error(player, "Empty-handed? Ask the porter to let you search the yard.")
  end
end
