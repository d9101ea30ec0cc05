-- Frozen tables, and walking any table in a fixed order.
-- A frozen table is an empty shell whose metatable leads to its contents.
local sandbox = ...

local debug = debug
local raw_metatable, set_raw_metatable = debug.getmetatable, debug.setmetatable
local error, next, rawget, rawlen, rawset, sort, type = error, next, rawget, rawlen, rawset, table.sort, type

local CONTENTS, OWN_METATABLE, KEYS = {}, {}, {}
local shell_of = setmetatable({}, { __mode = "k" })
local tables = {}
sandbox.tables = tables

local function contents(t)
  local meta = type(t) == "table" and raw_metatable(t)
  return meta and rawget(meta, CONTENTS) or nil
end
tables.contents = contents

local function refuse()
  error("this table is read-only: tables made at load are frozen, so keep state in variables (Lua_Mession_SetVar)", 0)
end

local function length(shell) return rawlen(contents(shell)) end

local function seal(shell, real, meta)
  local shell_meta = { __len = length }
  if meta then
    for key, value in next, contents(meta) or meta do shell_meta[key] = value end
    local fallback = shell_meta.__index
    if type(fallback) == "function" then
      set_raw_metatable(real, { __index = function(_, key) return fallback(shell, key) end })
    elseif fallback then
      set_raw_metatable(real, { __index = fallback })
    end
  end
  shell_meta.__index, shell_meta.__newindex = real, refuse
  shell_meta[CONTENTS], shell_meta[OWN_METATABLE], shell_of[real] = real, meta, shell
  set_raw_metatable(shell, shell_meta)
  return shell_meta
end

-- Freeze every table that `roots` can reach, in place. Returns the functions met on the way.
function tables.freeze(roots)
  local seen, queue, functions = { [sandbox.env] = true }, {}, {}
  local function visit(value)
    local kind = type(value)
    if (kind == "table" or kind == "function") and not seen[value] and not sandbox.provided[value] then
      seen[value] = true
      if not contents(value) then queue[#queue + 1] = value end
    end
  end
  for _, value in next, roots do visit(value) end
  for _, value in ipairs(queue) do
    if type(value) == "table" then
      for key, field in next, value do visit(key) visit(field) end
      visit(raw_metatable(value))
    else
      functions[#functions + 1] = value
      if sandbox.is_script(debug.getinfo(value, "S")) then
        for index = 1, debug.getinfo(value, "u").nups do visit((select(2, debug.getupvalue(value, index)))) end
      end
    end
  end
  for _, value in ipairs(queue) do
    if type(value) == "table" then
      local real, meta = {}, raw_metatable(value)
      for key, field in next, value do real[key] = field rawset(value, key, nil) end
      if meta == value then meta = real end
      seal(value, real, meta)
    end
  end
  return functions
end

-- A frozen table whose rows are fetched as they are read, so that a large world costs nothing until then.
function tables.on_demand(fetch, list_keys)
  local shell = {}
  local real = setmetatable({}, { __mode = "v", __index = function(cache, key)
    local row = type(key) == "number" and fetch(key) or nil
    if row then tables.freeze({ row }) cache[key] = row end
    return row
  end })
  seal(shell, real)[KEYS] = list_keys
  return shell
end

local function less(a, b) return a < b end

local function sort_keys(keys)
  if #keys > 100 then sandbox.may_take_long() end
  for index = 2, #keys do
    -- A long sort goes through a Lua function, where the bounds can stop it.
    if keys[index] < keys[index - 1] then return sort(keys, #keys > 5000 and less or nil) end
  end
end

local function ordered_keys(t)
  local real = contents(t)
  local list_keys = real and raw_metatable(t)[KEYS]
  if list_keys then return list_keys() end
  local keys, texts, other = {}, {}, nil
  real = real or t
  for key in next, real do
    local kind = type(key)
    if kind == "number" then keys[#keys + 1] = key
    elseif kind == "string" then texts[#texts + 1] = key
    elseif kind ~= "boolean" then
      if other then error("a table whose keys are tables or functions has no fixed order to walk in", 0) end
      other = key
    end
  end
  sort_keys(keys)
  sort_keys(texts)
  table.move(texts, 1, #texts, #keys + 1, keys)
  if rawget(real, false) ~= nil then keys[#keys + 1] = false end
  if rawget(real, true) ~= nil then keys[#keys + 1] = true end
  keys[#keys + 1] = other
  return keys
end

local function entry_after(t, keys, position)
  local real = contents(t)
  for index = position + 1, #keys do
    local key = keys[index]
    local value
    if real then value = real[key] else value = rawget(t, key) end
    if value ~= nil then return index, key, value end
  end
  return #keys
end

local function expect_table(name, t)
  if type(t) ~= "table" then error("bad argument #1 to '" .. name .. "' (table expected, got " .. type(t) .. ")", 0) end
end

function tables.pairs(t)
  expect_table("pairs", t)
  local meta = raw_metatable(t)
  if meta and rawget(meta, "__pairs") then return rawget(meta, "__pairs")(t) end
  local keys, position = ordered_keys(t), 0
  return function()
    local key, value
    position, key, value = entry_after(t, keys, position)
    return key, value
  end, t, nil
end

local walks = setmetatable({}, { __mode = "k" })

function tables.next(t, previous)
  expect_table("next", t)
  local walk = walks[t]
  if previous == nil or not walk or walk.positions[previous] == nil then
    walk = { keys = ordered_keys(t), positions = {} }
    for index, key in ipairs(walk.keys) do walk.positions[key] = index end
    walks[t] = walk
  end
  local position = previous == nil and 0 or walk.positions[previous] or error("invalid key to 'next'", 0)
  local _, key, value = entry_after(t, walk.keys, position)
  if key == nil then return nil end
  return key, value
end

-- Keys and values in turn, for Python to copy, or nil for more than `most`. No script code runs.
function tables.entries(t, most)
  local real, count = contents(t) or t, 0
  for _ in next, real do
    count = count + 1
    if count > most then return nil end
  end
  local flat, keys = {}, ordered_keys(t)
  for index = 1, #keys do flat[index * 2 - 1], flat[index * 2] = keys[index], real[keys[index]] end
  return flat
end

function tables.getmetatable(t)
  if type(t) ~= "table" then return nil end
  local meta = raw_metatable(t)
  if meta and rawget(meta, "__metatable") ~= nil then return rawget(meta, "__metatable") end
  if contents(t) then meta = meta[OWN_METATABLE] end
  return shell_of[meta] or meta
end

function tables.setmetatable(t, meta)
  if contents(t) then refuse() end
  meta = contents(meta) or meta
  if type(meta) == "table" and (rawget(meta, "__gc") ~= nil or rawget(meta, "__mode") ~= nil) then
    error("__gc and __mode are not available: they depend on when memory is collected", 0)
  end
  -- Lua would follow a circle of these without end, where no hook can stop it.
  if type(meta) == "table" and type(rawget(meta, "__call")) == "table" then error("__call must be a function", 0) end
  return setmetatable(t, meta)
end
