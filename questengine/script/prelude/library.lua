-- The part of Lua's library that scripts get. What C would run without end is checked first.
local sandbox, random = ...

local tables, exceed = sandbox.tables, sandbox.exceed
local insert, move, remove, rep, sort = table.insert, table.move, table.remove, string.rep, table.sort

local MAX_ELEMENTS = 5000000

local function pick(from, names, extra)
  for name in string.gmatch(names, "%S+") do extra[name] = from[name] end
  return extra
end

local function check_length(t)
  if type(t) == "table" and #t > MAX_ELEMENTS then exceed("the table is too long") end
end

local function less(a, b) return a < b end

local library = pick(_G, "_VERSION assert error ipairs rawequal select tonumber tostring type", {
  pcall = sandbox.pcall,
  unpack = table.unpack,
})
sandbox.library = pick(tables, "getmetatable next pairs setmetatable", library)

local function handled(handler, ok, ...)
  if ok then return ok, ... end
  return ok, select(2, sandbox.pcall(handler, ...))
end

-- The handler runs after the error has unwound: Lua's own would escape the bounds.
function library.xpcall(action, handler, ...) return handled(handler, sandbox.pcall(action, ...)) end

function library.rawlen(t) return rawlen(tables.contents(t) or t) end

function library.rawget(t, key)
  if t == sandbox.env then return sandbox.global_or_nil(key) end
  return rawget(tables.contents(t) or t, key)
end

library.utf8 = pick(utf8, "char charpattern codepoint codes len offset", {})

library.math = pick(math, [[abs acos asin atan ceil cos deg exp floor fmod huge log max maxinteger min mininteger
  modf pi rad sin sqrt tan tointeger type ult]], { random = python.as_function(random) })

library.string = pick(string, "byte char format len lower pack packsize reverse sub unpack upper", sandbox.patterns)

function library.string.rep(text, count, separator)
  local times = tonumber(count)
  if times and times > 0 and (type(text) == "string" or type(text) == "number") then
    local each = #(text .. (separator or ""))
    if each == 0 then return "" end
    sandbox.check_size(each * (times + 0.0))
  end
  return rep(text, count, separator)
end

library.table = pick(table, "concat pack unpack", {})

function library.table.insert(t, ...)
  check_length(t)
  return insert(t, ...)
end

function library.table.remove(t, ...)
  check_length(t)
  return remove(t, ...)
end

function library.table.move(t, first, last, ...)
  if (tonumber(last) or 0) - 0.0 - (tonumber(first) or 0) > MAX_ELEMENTS then exceed("the range is too long") end
  sandbox.may_take_long()
  return move(t, first, last, ...)
end

-- Ties keep their order: Lua's own sort picks some pivots by the clock.
function library.table.sort(t, before)
  if type(t) ~= "table" then return sort(t) end
  check_length(t)
  sandbox.may_take_long()
  before = before or less
  local values, order = move(t, 1, #t, 1, {}), {}
  for index = 1, #t do order[index] = index end
  sort(order, function(a, b)
    if a < b then return not before(values[b], values[a]) end
    return a ~= b and before(values[a], values[b])
  end)
  for index = 1, #order do t[index] = values[order[index]] end
end

local string_metatable = getmetatable("")
string_metatable.__index = library.string
