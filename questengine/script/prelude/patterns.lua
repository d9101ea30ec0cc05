-- Lua's matcher cannot be stopped once it starts. A match that might take long is first
-- walked here, step by step, where the bounds apply: if the walk ends, so will the match.
local sandbox = ...

local find, gmatch, gsub, match, sub = string.find, string.gmatch, string.gsub, string.match, string.sub
local tointeger, type = math.tointeger, type

local QUICK_STEPS, QUICK_SCAN, MAX_PLAIN_STEPS = 2e6, 5e7, 2e9

local function class_end(pattern, at)
  local first = sub(pattern, at, at)
  if first == "%" then return at + 1 end
  if first ~= "[" then return at end
  at = at + (sub(pattern, at + 1, at + 1) == "^" and 2 or 1)
  repeat at = at + (sub(pattern, at, at) == "%" and 2 or 1) until at > #pattern or sub(pattern, at, at) == "]"
  return at
end

local function read_item(pattern, at)
  local first, pair = sub(pattern, at, at), sub(pattern, at, at + 1)
  if first == "(" or first == ")" then return { bracket = first }, at end
  if pair == "$" then return { one = "^$" }, at end
  if pair == "%b" then return { one = "^" .. sub(pattern, at, at + 3), scans = true }, at + 3 end
  if find(pair, "^%%%d") then return { capture = tointeger(sub(pair, 2) + 0), scans = true }, at + 1 end
  local last = class_end(pattern, pair == "%f" and at + 2 or at)
  local item = { one = "^" .. (first == "$" and "%" or "") .. sub(pattern, at, last) }
  item.repeats = pair ~= "%f" and match(pattern, "^[*+?-]", last + 1) or nil
  item.scans = item.repeats and item.repeats ~= "?"
  return item, item.repeats and last + 1 or last
end

local function parse(pattern, start)
  local items, at, open, captures = { scans = 0, options = 0 }, start, {}, 0
  while at <= #pattern do
    local item, last = read_item(pattern, at)
    if item.bracket == "(" then
      captures = captures + 1
      open[#open + 1], item.slot = captures, captures
    elseif item.bracket then
      item.slot = -(table.remove(open) or 0)
    else
      items.last = item
    end
    items.scans = items.scans + (item.scans and 1 or 0)
    items.options = items.options + (item.repeats == "?" and 1 or 0)
    items[#items + 1], at = item, last + 1
  end
  -- Nothing after a final repeat can fail, so it is never tried again.
  if items.last and items.last.repeats and items.last.scans then items.scans = items.scans - 1 end
  return items
end

-- Where a match of items[first...] from `at` ends, or nil.
local function walk(text, items, first, at, marks)
  for index = first, #items do
    local item = items[index]
    if item.bracket then
      marks[item.slot] = at
    elseif item.capture then
      local captured = sub(text, marks[item.capture] or 1, (marks[-item.capture] or 1) - 1)
      if sub(text, at, at + #captured - 1) ~= captured then return nil end
      at = at + #captured
    elseif item.repeats == "-" then
      while true do
        local stop = walk(text, items, index + 1, at, marks)
        if stop or not find(text, item.one, at) then return stop end
        at = at + 1
      end
    elseif item.repeats then
      local _, last = find(text, item.one .. item.repeats, at)
      for after = (last or -1) + 1, item.repeats == "+" and at + 1 or at, -1 do
        local stop = walk(text, items, index + 1, after, marks)
        if stop then return stop end
      end
      return nil
    else
      local _, last = find(text, item.one, at)
      if not last then return nil end
      at = last + 1
    end
  end
  return at
end

local parsed = { setmetatable({}, { __mode = "v" }), setmetatable({}, { __mode = "v" }) }

local function rehearse(text, pattern, from, every, can_anchor)
  if type(text) == "number" then text = text .. "" end
  if type(text) ~= "string" or type(pattern) ~= "string" then return end
  if #text + #pattern > 1000 then sandbox.may_take_long() end
  local anchored = can_anchor and sub(pattern, 1, 1) == "^"
  local start = anchored and 2 or 1
  local items = parsed[start][pattern] or parse(pattern, start)
  parsed[start][pattern] = items
  local degree, steps = items.scans + (anchored and 0 or 1), #pattern * 2.0 ^ items.options
  for factor = 1, degree do steps = steps * (#text + factor) / factor end
  if steps <= (degree > 1 and QUICK_STEPS or QUICK_SCAN) then return end
  sandbox.may_take_long()
  local at = tointeger(tonumber(from) or 1) or 1
  at = math.max(at < 0 and #text + at + 1 or at, 1)
  local marks = {}
  while at <= #text + 1 do
    local stop = walk(text, items, 1, at, marks)
    if anchored or (stop and not every) then return end
    at = stop and stop > at and stop or at + 1
  end
end

sandbox.patterns = {
  find = function(text, pattern, from, plain)
    if not plain then
      rehearse(text, pattern, from, false, true)
    elseif type(text) == "string" and type(pattern) == "string" and (#text - #pattern) * #pattern > MAX_PLAIN_STEPS then
      sandbox.exceed("this search of a long text for a long text could take too long")
    end
    return find(text, pattern, from, plain)
  end,
  match = function(text, pattern, from)
    rehearse(text, pattern, from, false, true)
    return match(text, pattern, from)
  end,
  gmatch = function(text, pattern, from)
    rehearse(text, pattern, from, true, false)
    return gmatch(text, pattern, from)
  end,
  gsub = function(text, pattern, replacement, most)
    rehearse(text, pattern, 1, true, true)
    return gsub(text, pattern, replacement, most)
  end,
}
