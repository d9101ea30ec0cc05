-- A shop. SpendVar, GiveItem and TakeItem refuse the whole deal if they cannot do their part,
-- so there is nothing to check first.

local STOCK = {
  [302] = { ware = "bread", price = 4 },
  [306] = { ware = "a lantern", price = 20 },
  [307] = { ware = "honey", price = 6 },
}

-- Less than the price, or buying and selling back would make gold.
local function offer_for(item)
  return STOCK[item].price // 2
end

function NPC_1005_OnDefault(map, player)
  Lua_Mession_Say(player, "You have <color=yellow>{1} gold</color>. What will it be?", Lua_Mession_GetVar(player, "gold"))
  for item, row in pairs(STOCK) do
    Lua_Mession_Option(player, "Buy {2} for {3} gold", "Pedlar_Buy", item, row.ware, row.price)
  end
  for item, row in pairs(STOCK) do
    if Lua_Mession_CountItem(player, item) > 0 then
      Lua_Mession_Option(player, "Sell {2} for {3} gold", "Pedlar_Sell", item, row.ware, offer_for(item))
    end
  end
  Lua_Mession_Option(player, "Nothing today", "Pedlar_Leave")
end

-- A menu can outlive an edit, so the price comes from STOCK and not from the option.
function Pedlar_Buy(map, player, item)
  Lua_Mession_SpendVar(player, "gold", STOCK[item].price)
  Lua_Mession_GiveItem(player, item)
  NPC_1005_OnDefault(map, player)
end

function Pedlar_Sell(map, player, item)
  Lua_Mession_TakeItem(player, item)
  Lua_Mession_AddVar(player, "gold", offer_for(item))
  NPC_1005_OnDefault(map, player)
end

function Pedlar_Leave(map, player)
  Lua_Mession_Say(player, "Mind how you go.")
end
