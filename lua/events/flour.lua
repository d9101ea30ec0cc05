-- A start item that is lost is not given again, even if the quest is taken anew.
-- Without this, a player who dropped the flour could never finish quest 3.

function Event_301_Request(player)
  Lua_Mession_GiveItem(player, 303)
  Lua_Mession_Say(player, "You <i>lost</i> it? Here is another. Hold on to this one.")
end
