#!lua name=quests
local NPC_1001_OnDefault, NPC_1001_OnEvents, NPC_1001_OnSubmit, Event_200001_Request
local function get(p, field) return tonumber(redis.call('HGET', p, field)) or 0 end
local function Lua_Mession_IsHave(p) return get(p, 'mission') ~= 0 end
local function Lua_Mession_GetID(_, p) return get(p, 'mission') end
local function Lua_Mession_SetID(p, q) if get(p, 'mission') == 0 then redis.call('HSET', p, 'mission', q) end end
local function Lua_Mession_Desc(p, text) redis.call('HSET', p, 'desc', text) end
local function Lua_Mession_SetItemID(p, _, item) redis.call('HSET', p, 'item', item) end
local function Lua_Mession_GetItemID(p) return get(p, 'item') end
local function Lua_Mession_Done(p) redis.call('HSET', p, 'mission', 0) redis.call('HINCRBY', p, 'done', 1) end
local function Lua_Mession_Events(p) Event_200001_Request(p) end
-- CYCLE
redis.register_function('NPC_1001_OnDefault', function(ids) for i = 1, #ids do NPC_1001_OnDefault(1, ids[i]) end end)
redis.register_function('NPC_1001_OnEvents', function(ids) for i = 1, #ids do NPC_1001_OnEvents(1, ids[i]) end end)
