-- Putting registered functions and content tables among the globals, and handing results back.
local sandbox, traced = ...

local defined, handlers = sandbox.defined, sandbox.handlers
-- A trace must see every call, so then nothing counts as known.
local known = traced and { 0 } or sandbox.known
local events = setmetatable({}, { __index = function(found, id)
  local handler = math.type(id) and rawget(defined, "Event_" .. (math.tointeger(id) or "") .. "_Request")
  if type(handler) ~= "function" or not sandbox.loaded then return nil end
  found[id] = handler
  return handler
end })

local shims = {}

function shims.print(log)
  return function(...)
    local words = table.pack(...)
    for index = 1, words.n do words[index] = tostring(words[index]) end
    log(table.concat(words, "\t"))
  end
end

-- The player being served is known to exist, which saves a trip to Python and back.
function shims.event(check)
  return function(player, id, extra, ...)
    local handler = events[id]
    if handler and player == known[1] and player ~= 0 and extra == nil then
      handler(known[1])
    elseif extra == nil and check(player, id) or extra ~= nil and check(player, id, extra, ...) then
      handler(math.tointeger(player))
    else
      return false
    end
    return true
  end
end

-- The mission and its slot came with the call, which saves asking for them.
function shims.has_mission(ask)
  return function(player, extra)
    local mission = known[2]
    if mission and player == known[1] and extra == nil then return mission ~= 0 end
    if extra == nil then return ask(player) end
    return ask(player, extra)
  end
end

function shims.mission(ask)
  return function(first, ...)
    local mission, player, extra = known[2], ...
    -- A nil after the map is a mistake, and must not make the map stand for the player.
    if player == nil and select("#", ...) == 0 then player = first end
    if mission and player == known[1] and extra == nil then return mission end
    if extra == nil then return ask(player) end
    return ask(first, player, extra)
  end
end

function shims.slot(ask)
  return function(player, quest, extra)
    if quest and quest == known[2] and player == known[1] and extra == nil then return known[3] end
    if extra == nil then return ask(player, quest) end
    return ask(player, quest, extra)
  end
end

function sandbox.define(name, bound, shim)
  -- As a function, since a script must never hold a Python object.
  bound = python.as_function(bound)
  rawset(defined, name, shim and shims[shim](bound) or bound)
end

function sandbox.define_table(name, fetch, list_keys)
  rawset(defined, name, sandbox.tables.on_demand(fetch, list_keys))
end

local results

handlers[1] = function(handler, ...) results = table.pack(handlers[handler](...)) end
handlers[2] = function(name) return sandbox.run_chunk(name) end

function sandbox.take_results()
  local taken = results
  results = nil
  return taken, taken.n
end

-- lupa looks for debug.traceback on every call from Python, and has no use for it here.
debug = nil
