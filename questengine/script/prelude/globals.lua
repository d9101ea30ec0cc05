-- The scripts' globals. What files define at load is kept; what a handler assigns lasts one interaction.
local sandbox = ...

local error, next, rawget, rawset, tostring = error, next, rawget, rawset, tostring

local defined, places, assigned = sandbox.library, {}, {}
local env, env_meta = {}, { __index = defined, __metatable = false }
sandbox.env, sandbox.defined, sandbox.places = setmetatable(env, env_meta), defined, places
defined._G = env

setmetatable(defined, { __index = function(_, name)
  if not (assigned[name] or places[name]) then error("'" .. tostring(name) .. "' is not defined", 0) end
end })

function sandbox.global_or_nil(name)
  return rawget(assigned[name] and env or defined, name)
end

function env_meta.__newindex(_, name, value)
  local frame, first = sandbox.frames(1), places[name]
  if first and first[1] ~= frame[1] then
    error("'" .. tostring(name) .. "' is already defined at " .. string.sub(first[1], 2) .. ":" .. first[2], 0)
  elseif not first and rawget(defined, name) ~= nil then
    error("'" .. tostring(name) .. "' is already defined, by the engine", 0)
  end
  places[name] = first or frame
  rawset(defined, name, value)
end

local function unless_assigned(_, name)
  if not assigned[name] then return defined[name] end
end

local function assign_for_now(_, name, value)
  -- Setting it to nil must not bring the loaded value back.
  if rawget(defined, name) ~= nil then env_meta.__index = unless_assigned end
  assigned[name], sandbox.untidy = true, true
  rawset(env, name, value)
end

function sandbox.forget_globals()
  for name in next, assigned do
    assigned[name] = nil
    rawset(env, name, nil)
  end
  env_meta.__index, sandbox.passing_modules = defined, nil
end

function sandbox.close_globals()
  env_meta.__newindex, sandbox.loaded = assign_for_now, true
end
