-- Shared helpers. A script loads them with: local quests = require("quests")
local quests = {}

-- Whether the player is on the quest, be it ready to hand in or not.
function quests.is_on(player, quest)
  local state = Lua_Mession_GetState(player, quest)
  return state == "active" or state == "ready"
end

-- Whether the player is on the quest and still has something to do for it.
function quests.is_unfinished(player, quest)
  return Lua_Mession_GetState(player, quest) == "active"
end

return quests
