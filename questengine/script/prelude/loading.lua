-- Running a world's files, `require`, and freezing what they leave behind.
local sandbox, check_closure = ...

local debug = debug
local handlers, defined, tables = sandbox.handlers, sandbox.defined, sandbox.tables
local chunks, assigning, modules = {}, {}, {}

function sandbox.compile(source, name)
  local chunk, message = load(source, name, "t")
  if not chunk then return nil, message end
  return string.dump(chunk), nil
end

function sandbox.add_chunk(name, code, assigns_upvalues)
  chunks[name], assigning[name] = assert(load(code, name, "b", sandbox.env)), assigns_upvalues
end

function sandbox.run_chunk(name) return sandbox.connect(chunks[name]())() end

-- Freezes what `roots` reach. Returns the functions that would still carry state between interactions.
local function settle(roots)
  local stateful = {}
  for _, found in ipairs(tables.freeze(roots)) do
    local info = debug.getinfo(found, "Su")
    if not sandbox.is_script(info) then
      if info.nups > 0 then stateful[#stateful + 1] = false end
    elseif assigning[info.source] then
      stateful[#stateful + 1] = string.dump(found)
    end
  end
  return stateful
end

local function locate(name)
  local path = "@lua/lib/" .. string.gsub(name, "%.", "/")
  for _, file in ipairs({ path .. ".lua", path .. "/init.lua" }) do
    if chunks[file] then return file end
  end
  error("module '" .. name .. "' not found: there is no " .. string.sub(path, 2) .. ".lua", 0)
end

local UNFINISHED = {}

function defined.require(name)
  if type(name) ~= "string" then error("require takes the name of a file in lua/lib", 0) end
  local file, cache = locate(name), modules
  -- A module that no file required at load lasts one interaction, like a global.
  if sandbox.loaded and modules[file] == nil then
    sandbox.passing_modules, sandbox.untidy = sandbox.passing_modules or {}, true
    cache = sandbox.passing_modules
  end
  if cache[file] == UNFINISHED then error("module '" .. name .. "' requires itself, perhaps through others", 0) end
  if cache[file] == nil then
    cache[file] = UNFINISHED
    local _ <close> = setmetatable({}, { __close = function()
      if cache[file] == UNFINISHED then cache[file] = nil end
    end })
    local module = sandbox.connect(chunks[file]())(name)
    if module == nil then module = true end
    if sandbox.loaded then
      for _, code in ipairs(settle({ module })) do check_closure(code) end
    end
    cache[file] = module
  end
  return cache[file]
end

function sandbox.begin_loading()
  for _, value in next, defined do
    for _, field in next, type(value) == "table" and value or { value } do
      if type(field) == "function" then sandbox.provided[field] = true end
    end
  end
end

-- Returns the stateful functions, and each global's name, handle or value, file and line.
function sandbox.finish_loading()
  sandbox.close_globals()
  local roots, listing = { modules }, {}
  for name, value in next, defined do
    roots[#roots + 1] = value
    if type(name) == "string" then
      local kind, place = type(value), sandbox.places[name] or {}
      if kind == "function" then
        handlers[#handlers + 1], sandbox.names[value] = value, name
        value = #handlers
      end
      for _, field in ipairs({ name, kind, (kind == "function" or kind == "string") and value, place[1] or "@", place[2] or 0 }) do
        listing[#listing + 1] = field
      end
    end
  end
  return settle(roots), listing
end
