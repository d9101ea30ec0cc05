-- A scripted menu. Each option names the function that runs when it is picked.

function NPC_1002_OnDefault(map, player)
  Lua_Mession_Say(player, "Morning, {name}. The cook always needs something.")
  Lua_Mession_OfferQuests(player)
  if Lua_Mession_IsHave(player) then
    Lua_Mession_Option(player, "Search the yard", "NPC_1001_OnEvents")
  else
    Lua_Mession_Option(player, "Ask about the cook's kettle", "NPC_1001_OnBrass")
  end
end
