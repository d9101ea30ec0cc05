-- 每日采药（任务 10）：游戏上报 gather 41 时，data/triggers.csv 调用这里。

function Event_1001_Request(player)
  Lua_Mession_GiveItem(player, 311)
  Lua_Mession_Say(player, "采到一株<color=green>艾草</color>（{1}/3）。", Lua_Mession_CountItem(player, 311))
end
