-- A riddle: the player types an answer, and the script reports the objective of quest 9.

local quests = require("quests")

local RIDDLE = 9
local RIGHT = { echo = true, anecho = true, ["回声"] = true } -- in lower case, without spaces

local function ask(player)
  Lua_Mession_Say(player, "<i>I speak every language and never speak first. What am I?</i>")
  Lua_Mession_Ask(player, "Answer", "Riddle_Answer")
  Lua_Mession_Option(player, "Think it over", "Riddle_Leave")
end

function NPC_1007_OnDefault(map, player)
  if quests.is_on(player, RIDDLE) then
    ask(player)
  else
    Lua_Mession_Say(player, "Every lantern needs a riddle, {name}.")
    Lua_Mession_OfferQuests(player)
  end
end

function Quest_9_OnAccept(player, quest)
  ask(player)
end

function Riddle_Answer(map, player, answer)
  local tidy = answer:lower():gsub(" ", "")
  if RIGHT[tidy] then
    Lua_Mession_Report(player, "solve", 1)
    Lua_Mession_Submit(player, RIDDLE)
    Lua_Mession_Say(player, "猜中了！The lantern is yours.")
  else
    -- A placeholder keeps what the player typed from being read as markup.
    Lua_Mession_Say(player, "<b>{1}</b>? No.", answer)
    Lua_Mession_Ask(player, "Answer again", "Riddle_Answer")
    Lua_Mession_Option(player, "Ask for a hint", "Riddle_Hint")
    Lua_Mession_Option(player, "Think it over", "Riddle_Leave")
  end
end

function Riddle_Hint(map, player)
  Lua_Mession_Say(player, "It is one of these.")
  for _, guess in ipairs({ "A parrot", "An echo", "A shadow" }) do
    Lua_Mession_Option(player, "{1}", "Riddle_Answer", guess)
  end
end

function Riddle_Leave(map, player)
  Lua_Mession_Say(player, "It will keep.")
end
