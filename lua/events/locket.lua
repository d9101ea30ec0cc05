-- Quest 11 has no giver: an item starts it. data/triggers.csv says when these events run.

function Event_1101_Request(player)
  if Lua_Mession_CanGiveItem(player, 310) then
    Lua_Mession_GiveItem(player, 310)
    Lua_Mession_Say(player, "You pull a <b>silver locket</b> out of the mud. It might open.")
  else
    Lua_Mession_Say(player, "Something glints in the mud, but your bag is full.")
  end
end

function Event_1102_Request(player)
  Lua_Mession_Accept(player, 11)
  Lua_Mession_Say(player, "Inside is a portrait of a girl with a beehive.")
end
