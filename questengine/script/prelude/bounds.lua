-- Calls into scripts, the bounds on them, and the record of how one failed.
local sandbox, max_instructions, overdue, on_line = ...

local getinfo, sethook, upvaluejoin = debug.getinfo, debug.sethook, debug.upvaluejoin
local clock, time = os.clock, os.time
local collectgarbage, error, type, xpcall, find = collectgarbage, error, type, xpcall, string.find

local PRELUDE = getinfo(1, "S").source
local NO_MEMORY = "not enough memory"
local STRIDE, HEAVY_STRIDE, PER_LINE, LOOK_EVERY, HEAVY_KB = 100, 20, 4, 800, 1024
local FREE_CHECKPOINTS, MAX_DEPTH, MAX_FRAMES = 12, 2000, 12

-- The player being served and, until either changes, their mission and its item slot.
local handlers, known = sandbox.handlers, sandbox.known
local interaction, passed = nil, 0
local stride, spent, next_look, last_used, last_clock = STRIDE, 0, 0, 0, 0
local asked_at, second
local ceiling_kb, allowance = math.huge, ""
local failure, recording, last_line

function sandbox.is_script(info)
  return info.what ~= "C" and info.source ~= PRELUDE
end
local is_script = sandbox.is_script

-- File, line and function name of each of the scripts' frames, innermost first.
function sandbox.frames(most)
  local found = {}
  for level = 2, 80 do
    local info = getinfo(level, "Slnf")
    if not info or #found == most * 3 then break end
    if is_script(info) then
      found[#found + 1] = info.source
      found[#found + 1] = info.currentline
      found[#found + 1] = sandbox.names[info.func] or info.name or ""
    end
  end
  return found
end
local frames = sandbox.frames

local function halt()
  if is_script(getinfo(2, "S")) then error("stopped", 0) end
end

-- From here on no script instruction runs, so nothing can catch the failure or outlast it.
local function doom(message)
  if not failure then
    recording = true
    failure = { message, frames(MAX_FRAMES) }
    sethook(halt, "", 1)
    recording = false
  end
end

function sandbox.exceed(message)
  doom(message)
  error("stopped", 0)
end

local function on_error(problem)
  local kind = type(problem)
  doom((kind == "string" or kind == "number") and problem .. "" or "error() was given a " .. kind)
  if kind == "userdata" then failure.exception = failure.exception or problem end
  return "stopped"
end

local check

-- Counts and lines do not mix: a count that ends inside the hook for a line is lost.
local function watch()
  if last_line or on_line then sethook(check, "l") else sethook(check, "", stride) end
end

local function broken_bound(instructions)
  spent = spent + instructions
  local used = collectgarbage("count")
  -- On large strings one instruction can take milliseconds, so look at the clock more often.
  if used - last_used > HEAVY_KB then
    stride = HEAVY_STRIDE
    watch()
  end
  last_used = used
  if used > ceiling_kb then
    collectgarbage()
    if collectgarbage("count") > ceiling_kb then return allowance end
  end
  if spent < next_look and stride == STRIDE then return end
  next_look = spent + LOOK_EVERY
  if spent > max_instructions then
    return "the script ran for over " .. max_instructions .. " instructions ([limits] instructions)"
  end
  if getinfo(MAX_DEPTH, "l") then
    return "functions are nested over " .. MAX_DEPTH .. " calls deep; does one call itself without end?"
  end
  local now = clock()
  if stride ~= STRIDE and now - last_clock < 0.0001 then
    stride = STRIDE
    watch()
  end
  last_clock = now
  -- Entering Python can mean waiting for another thread, so do it only once time has passed.
  if not asked_at or now - asked_at > 0.01 or time() ~= second then
    local first = not asked_at
    asked_at, second = now, time()
    return overdue(first)
  end
end

local lines_seen = {}

local function note_line(source, line)
  if last_line then last_line[1], last_line[2] = source, line end
  local seen = lines_seen[source] or {}
  if on_line and not seen[line] then
    lines_seen[source], seen[line] = seen, true
    on_line(source, line)
  end
end

function check(_, line)
  if recording then return end
  if line then
    local info = getinfo(2, "S")
    if is_script(info) then note_line(info.source, line) end
  end
  local message = broken_bound(line and PER_LINE or stride)
  if message and frames(1)[1] then sandbox.exceed(message) end
end

-- What the scripts' checkpoints call: nothing, once the hook is on.
local gate

local function start_watching()
  gate = nil
  stride, spent, next_look, asked_at, sandbox.untidy = STRIDE, 0, LOOK_EVERY, nil, true
  if not failure then watch() end
end

local function checkpoint()
  passed = passed + 1
  if passed == FREE_CHECKPOINTS then start_watching() end
end
sandbox.provided[checkpoint] = true

function sandbox.connect(script)
  upvaluejoin(script, 1, function() return gate end, 1)
  return script
end

-- For the prelude's own loops, which have no checkpoints.
function sandbox.may_take_long()
  if passed < FREE_CHECKPOINTS then
    passed = FREE_CHECKPOINTS
    start_watching()
  end
end

local function tidy()
  sandbox.forget_globals()
  sandbox.untidy, gate = false, checkpoint
  if last_line or on_line then sandbox.may_take_long() else sethook() end
end

function sandbox.enter(serial, actor, handler, ...)
  if serial ~= interaction then
    interaction, passed = serial, 0
    if sandbox.untidy then tidy() end
  end
  known[1], known[2] = actor, false
  return (xpcall(handlers[handler], on_error, ...))
end

function sandbox.enter_npc(serial, player, mission, slot, handler, map)
  if serial ~= interaction then
    interaction, passed = serial, 0
    if sandbox.untidy then tidy() end
  end
  known[1], known[2], known[3] = player, mission, slot
  return (xpcall(handlers[handler], on_error, map, player))
end

-- What went wrong, where, whether an outer script is still running, and any Python exception.
function sandbox.failure()
  local nested = frames(1)[1] ~= nil
  doom(NO_MEMORY) -- the one error for which Lua calls no handler
  local message, found = failure[1], failure[2]
  if message == NO_MEMORY then found = last_line or {} end
  return message, found, nested, failure.exception
end

-- `watch_lines` is for finding the line that ran out of memory, which Lua does not say.
function sandbox.recover(watch_lines)
  failure, interaction, passed = nil, nil, 0
  last_line = watch_lines and { "", 0, "" } or nil
  tidy()
end

function sandbox.stop_watching()
  passed = FREE_CHECKPOINTS
  sethook()
end

function sandbox.allow_memory(kilobytes, message)
  ceiling_kb, allowance, last_used = kilobytes, message, collectgarbage("count")
  -- However large the world, garbage is collected before it fills the allowance.
  collectgarbage("incremental", math.floor(100 * math.min(2, math.max(kilobytes / last_used, 1.05))))
end

function sandbox.check_size(bytes)
  if bytes > ceiling_kb * 1024 then sandbox.exceed(allowance) end
end

local function on_caught_error(problem)
  if type(problem) == "userdata" or (type(problem) == "string" and find(problem, "stack overflow", 1, true)) then
    return on_error(problem)
  end
  return problem
end

local function pass_on(ok, ...)
  if not ok and (failure or ... == NO_MEMORY) then sandbox.exceed(NO_MEMORY) end
  return ok, ...
end

function sandbox.pcall(action, ...)
  return pass_on(xpcall(action, on_caught_error, ...))
end
