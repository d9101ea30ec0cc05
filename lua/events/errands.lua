-- What a search turns up on each of the cook's errands. It goes in the errand's slot, not in the bag.

function Event_200001_Request(player)
  Lua_Mession_SetItemID(player, 200001, 300) -- a potato
end

function Event_200002_Request(player)
  Lua_Mession_SetItemID(player, 200002, 301) -- a scrap of brass
end
