"""A faulty script fails its own command, at its line, and nothing else."""

import random

import pytest
from lupa.lua54 import LuaRuntime

from questengine import Click, Execute, Fire, Observer, Registry

SMALL = "[limits]\ninstructions = 300000\nmemory_mb = 4\nseconds = 30"

FAULTS = {
    "error": ("error('boom')", "boom"),
    "error with no position": ("error({})", "given a table"),
    "loop": ("while true do end", "instructions"),
    "loop in pcall": ("while true do pcall(function() while true do end end) end", "instructions"),
    "loop in a handler": ("xpcall(error, function() while true do end end)", "instructions"),
    "loop in __close": (
        "local _ <close> = setmetatable({}, {__close = function() while true do end end}) error('boom')",
        "boom",
    ),
    "goto": ("::again:: goto again", "instructions"),
    "repeat": ("repeat until false", "instructions"),
    "for": ("for _ in math.abs, 1 do end", "instructions"),
    "loop among look-alikes": (
        "local s = '--' .. \"[[\" .. [=[ ]] ' ]=] --[[ \" ]] while s do end",
        "instructions",
    ),
    "recursion with no depth": (
        "local function f(n) if n > 0 then f(n - 1) f(n - 1) end end f(99)",
        "instructions",
    ),
    "sort": ("table.sort({ ('x'):rep(2e4):byte(1, -1) })", "instructions"),
    "a circle of __call": ("local t = {} setmetatable(t, {__call = t})()", "__call"),
    "doubling": ("local s = 'x' while true do s = s .. s end", "memory"),
    "doubling in pcall": (
        "while true do pcall(function() local s = 'x' while 1 do s = s .. s end end) end",
        "memory",
    ),
    "hoarding": ("local t = {} while true do t[#t + 1] = ('x'):rep(10000) .. #t end", "memory"),
    "hoarding results": ("local t = {} while true do t[#t + 1] = Big(#t) end", "memory"),
    "hoarding outside Lua": ("for i = 1, 9999 do Lua_Mession_Say(p, ('x'):rep(60000)) end", "memory"),
    "one huge string": ("return ('x'):rep(1e12)", "memory"),
    "gsub explosion": ("return (('x'):rep(1e5):gsub('x', ('y'):rep(1e5)))", "memory"),
    "recursion": ("local function f() return 1 + f() end f()", "nested"),
    "tail recursion": ("local function f() return f() end return f()", "nested"),
    "recursion through pcall": ("local function f() pcall(f) end f()", "stack overflow"),
    "recursion through __index": (
        "local t = setmetatable({}, {__index = function(t, k) return t[k] end}) return t.x",
        "stack",
    ),
    "pattern": ("return ('a'):rep(3000):find('(.-)(.-)(.-)b')", "instructions"),
    "pattern of options": (
        "return string.match(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40))",
        "instructions",
    ),
    "pattern in gmatch": ("for _ in ('a'):rep(3000):gmatch('a*a*a*b') do end", "instructions"),
    "plain search": ("return ('a'):rep(1e6):find(('a'):rep(5e5) .. 'b', 1, true)", "too long"),
    "move": ("table.move({}, 1, math.maxinteger - 1, 2)", "too long"),
    "insert": ("table.insert(setmetatable({}, {__len = function() return 1 << 50 end}), 1, 1)", "too long"),
    "changes": ("for i = 1, 1e9 do Lua_Mession_Say(p, 'x') end", "changes"),
    "a function's error in pcall": ("pcall(Lua_Mession_GiveItem, p, 'sword')", "item must be"),
    "half a character": ("Lua_Mession_Desc(p, ('自由'):sub(1, 4))", "utf8.offset"),
    "half a character in an error": ("error(('自由'):sub(1, 4))", "自"),
    "a table that holds itself": ("local t = {} t.t = t Lua_Mession_SetVar(p, 'x', t)", "holds itself"),
    "a table that doubles": (
        "local t = {} for i = 1, 30 do t = {t, t} end Lua_Mession_SetVar(p, 'x', t)",
        "",
    ),
}


def with_big():
    registry = Registry.standard()

    @registry.function("Big")
    def big(number: int) -> list[str]:
        """A result that needs memory."""
        return [f"{number:050000}"]

    return registry


@pytest.mark.parametrize("watched", [False, True])
@pytest.mark.parametrize(("fault", "cause"), FAULTS.values(), ids=FAULTS)
def test_a_fault_after_a_write_fails_alone_and_names_its_line(world, fault, cause, watched):
    script = f"""
        function NPC_1_OnDefault(map, p)
          Lua_Mession_GiveItem(p, 1) Lua_Mession_GiveItem(2, 1)
          {fault}
        end
        function NPC_2_OnDefault(map, p) Lua_Mession_GiveItem(p, 2) Lua_Mession_Say(p, Big(1)[1]) end
    """
    observer = Observer(on_line=lambda *_: None) if watched else None
    engine = world.start(script, settings=SMALL, players=[1, 2], registry=with_big(), observer=observer)
    first, failed, last = engine.run_all([Click(1, 2), Click(1, 1), Click(1, 2)])
    assert (first.ok, failed.reason, last.ok) == (True, "script_error", True)
    assert failed.detail.startswith("lua/npc/main.lua:3: ")
    assert cause in failed.detail
    assert (failed.changes, failed.messages) == ([], [])
    engine = world.restart(registry=with_big())
    assert (engine.player(1).items, engine.player(2).items) == ({2: 2}, {})


def test_checkpoints_leave_a_script_as_it_was_written(world):
    code = """
        local function pick(a --[[ ) do ]], ...) (function() end)() return a, ... end -- repeat "
        local redo, do_it = 0, "function() do goto \\" repeat"
        ::again:: redo = redo + 1
        if redo < 3 then goto again end
        repeat local stop = true until stop
        return pick(redo, do_it, [[do]], 'goto\\\\') -- the end"""
    expected = [3, 'function() do goto " repeat', "do", "goto\\"]
    assert world.start().run(Execute(code)).values == expected


def test_slow_instructions_meet_the_clock(world):
    engine = world.start(settings="[limits]\nseconds = 0.02\ninstructions = 1000000000000")
    reply = engine.run(Execute("local s = ('x'):rep(2e6)\nwhile true do local _ = s:upper() end"))
    assert reply.detail.startswith("Execute:2: the script ran for over 0.02 seconds")


def test_each_interaction_has_its_own_budget(world):
    engine = world.start("function Event_1_Request() for i = 1, 40000 do end end", settings=SMALL)
    assert all(reply.ok for reply in engine.run_all([Fire(1, 1)] * 20))


@pytest.mark.parametrize(
    ("hook", "cause"),
    [
        ("error('deep')", "deep"),
        ("local s = 'x' while true do s = s .. s end", "memory"),
        ("Lua_Mession_Fail(p, q) Lua_Mession_Accept(p, q)", "nesting"),
    ],
)
def test_a_fault_in_a_nested_hook_cannot_be_caught_and_shows_its_own_line(world, hook, cause):
    script = f"""
        function Event_1_Request(p) pcall(Lua_Mession_Accept, p, 5) Lua_Mession_GiveItem(p, 1) end
        function Quest_5_OnAccept(p, q) {hook} end
    """
    engine = world.start(script, settings=SMALL)
    reply = engine.run(Fire(1, 1))
    assert reply.detail.startswith("lua/npc/main.lua:2: ") and cause in reply.detail
    assert (engine.player(1).items, engine.player(1).quests) == ({}, {})
    assert engine.run(Execute("return 1")).values == [1]


def test_pcall_catches_a_scripts_own_error_but_not_a_refusal(world):
    engine = world.start()
    assert engine.run(Execute("return pcall(error, {code = 7})")).values == [False, {"code": 7}]
    assert engine.run(Execute("return xpcall(error, string.upper, 'no', 0)")).values == [False, "NO"]
    assert engine.run(Execute("pcall(Lua_Mession_TakeItem, 1, 5) return 1")).reason == "not_enough"


def test_a_traceback_has_every_frame_even_through_tail_calls_and_long_paths(world):
    file = "lua/lib/" + "very_long_folder_name/" * 4 + "deep.lua"
    world.write(file, "return function(t)\n  return t.missing.field\nend")
    script = f"""
        local deep = require("{file[8:-4]}")
        function Helper() return deep({{}}) end
        function Event_1_Request() return Helper() end
    """
    message, _, *frames = world.start(script).run(Fire(1, 1)).detail.splitlines()
    assert message == f"{file}:2: attempt to index a nil value (field 'missing')"
    assert frames[1:] == ["\tlua/npc/main.lua:2: in Helper", "\tlua/npc/main.lua:3: in Event_1_Request"]


def test_memory_that_is_all_but_full_leaves_room_for_what_python_pushes(world):
    script = """
        function Fill(size, n)
          local hoard = {}
          for i = 1, n do hoard[i] = ("x"):rep(size) .. i Big(i) Lua_Mession_SetVar(1, "t", {{}, {i}}) end
          Lua_Mession_GiveItem(1, {})
        end
    """
    engine = world.start(script, settings="[limits]\nmemory_mb = 1", registry=with_big())
    replies = engine.run_all(Execute(f"Fill({size}, 9)") for size in range(50_000, 1_100_000, 7_919))
    assert {reply.reason for reply in replies} == {"script_error"}
    assert {"memory" in reply.detail for reply in replies} == {True, False}


def test_guarded_patterns_give_luas_own_results_on_long_text(world):
    engine, plain, chance = world.start(), LuaRuntime(), random.Random(5)
    pieces = [
        "a",
        "b",
        ".",
        "%s",
        "[ab]",
        "[^a]",
        "[%]a]",
        "%(",
        "$",
        "^",
        "%b()",
        "%f[%w]",
        "(a+)%1",
        "(%w+)",
        "()",
    ]
    for _ in range(150):
        parts = [
            piece + chance.choice(["", "*", "+", "-", "?"]) * (len(piece) < 3 and piece != "()")
            for piece in chance.choices(pieces, k=4)
        ]
        text = "".join(chance.choices("aab ()]$^", k=250))
        code = f"local t, p = '{text}', '{''.join(parts)}' return (t:gsub(p, '<%0>')), t:find(p, -200) or 0"
        reply = engine.run(Execute(code))
        assert reply.values == list(plain.execute(code)) if reply.ok else "instructions" in reply.detail, (
            parts
        )


def test_ordinary_patterns_run_on_large_text(world):
    code = """
        local text, n = ("key=12, other = 7; "):rep(3000), 0
        for _ in text:gmatch("(%w+)%s*=%s*(%d+)") do n = n + 1 end
        return n, #text:match("^%s*(.-)%s*$"), select(2, text:gsub("%s+", " "))
    """
    assert world.start(settings="[limits]\nseconds = 30").run(Execute(code)).values == [6000, 56999, 12000]
