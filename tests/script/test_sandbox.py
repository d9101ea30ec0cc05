"""What scripts can see, and where they cannot keep state."""

import logging

import pytest

from questengine import ContentError, Execute, Fire, Invoke


def result(engine, code):
    reply = engine.run(Execute(code))
    assert reply.ok, reply.detail
    return reply.values


@pytest.mark.parametrize(
    "name",
    ["io", "os", "debug", "load", "dofile", "rawset", "coroutine", "package", "python", "collectgarbage"],
)
def test_what_is_not_allowed_is_not_there(world, name):
    assert f"'{name}' is not defined" in world.start().run(Execute(f"return {name}")).detail


def test_no_python_value_or_hidden_table_is_visible(world):
    code = """
        return type(Lua_Mession_Say), type(math.random), type(print), string.dump, ("").dump,
          getmetatable(""), getmetatable(_G), getmetatable(Lua_Mession_Say), getmetatable(string)
    """
    assert result(world.start(), code) == ["function"] * 3 + [None, None, None, False, None, None]


def test_a_global_assigned_in_a_handler_lasts_one_interaction(world):
    script = """
        Price = 5
        function Event_1_Request(p) secret, Price = p, Price + 1 Lua_Mession_Accept(p, 7) end
        function Quest_7_OnAccept(p) Lua_Mession_SetVar(p, "seen", secret + Price) end
    """
    engine = world.start(script)
    set_it, leak, price = engine.run_all([Fire(1, 1), Execute("return secret"), Execute("return Price")])
    assert set_it.ok and engine.player(1).vars == {"seen": 7}
    assert "'secret' is not defined" in leak.detail
    assert price.values == [5]


def test_a_global_can_be_nil_once_assigned(world):
    engine = world.start("Price = 5\nUnset = nil")
    assert result(engine, "x = nil y = 1 y = nil Price = nil return x, y, Price, Unset") == [None] * 4
    assert result(engine, "return Price, rawget(_G, 'Price'), rawget(_G, 'Nothing')") == [5, 5, None]


def test_a_misspelt_global_gets_a_suggestion(world):
    detail = world.start().run(Execute("Lua_Mission_Done(1, 2)")).detail
    assert detail.startswith("Execute:1: 'Lua_Mission_Done' is not defined; did you mean Lua_Mession_Done?")


FROZEN = """
    Config = { prices = { 1, 2, 3 }, name = "shop" }
    local hidden = {}
    function Hidden() return hidden end
    Class = {}
    Class.__index = Class
    Class.__tostring = function(self) return "thing " .. self.n end
    function Class:double() return self.n * 2 end
    Thing = setmetatable({ n = 4 }, Class)
    Defaults = setmetatable({}, { __index = function(self, key) return self == Defaults and key end })
    function string.shout(text) return text:upper() .. "!" end
"""


@pytest.mark.parametrize(
    "change",
    [
        "Config.name = 1",
        "Config.new = 1",
        "Config.prices[1] = 9",
        "Hidden().x = 1",
        "table.insert(Config.prices, 4)",
        "table.remove(Config.prices)",
        "table.sort(Config.prices)",
        "setmetatable(Config, nil)",
        "Thing.n = 5",
        "getmetatable(Thing).double = nil",
        "getmetatable(setmetatable({}, Class)).x = 1",
        "string.upper = nil",
        "math.pi = 3",
        "QuestData[1] = {}",
    ],
)
def test_tables_made_at_load_are_frozen(world, change):
    assert world.start(FROZEN).run(Execute(change)).detail.startswith("Execute:1: this table is read-only")


def test_frozen_tables_read_as_before(world):
    code = """
        local sum, keys = 0, {}
        for _, n in ipairs(Config.prices) do sum = sum + n end
        for key in pairs(Config) do keys[#keys + 1] = key end
        local fresh = setmetatable({ n = 1 }, Class)
        return sum, #Config.prices, keys, (next(Config)), table.concat(Config.prices), Config, Thing:double(),
          tostring(Thing), fresh:double(), getmetatable(fresh) == Class, Defaults.any, ("a"):shout(),
          rawget(Thing, "double"), rawlen(Config.prices), (unpack(Config.prices))
    """
    config = {"name": "shop", "prices": [1, 2, 3]}
    expected = [
        6,
        3,
        ["name", "prices"],
        "name",
        "123",
        config,
        8,
        "thing 4",
        2,
        True,
        "any",
        "A!",
        None,
        3,
        1,
    ]
    assert result(world.start(FROZEN), code) == expected


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("local n = 0\nfunction Count()\n  n = n + 1\nend", 3),
        ("local n\nfunction Later()\n  return function()\n    n = 1\n  end\nend", 4),
        ("local n\nlocal function set()\n  n = 1\nend\nT = { [function() set() end] = 1 }", 3),
        (
            "local function make()\n  local n = 0\n  return function() n = n + 1 end\nend\nNext = make()",
            3,
        ),
        ("local n\n" + "\n" * 300 + "function F()\n" + "\n" * 300 + "n = 1 end", 603),
    ],
)
def test_a_function_that_assigns_a_file_level_local_does_not_load(world, script, line):
    with pytest.raises(ContentError) as raised:
        world.start(script)
    assert [(p.code, p.file, p.line) for p in raised.value.problems] == [
        ("file-state", "lua/npc/main.lua", line)
    ]


def test_a_function_may_assign_the_locals_of_its_own_call(world):
    script = """
        local step = 2
        function Sum() local n = 0 local function add() n = n + step end add() add() return n end
    """
    assert [reply.values for reply in world.start(script).run_all([Invoke("Sum")] * 2)] == [[4], [4]]


def test_an_iterator_cannot_be_kept(world):
    with pytest.raises(ContentError, match="iterator"):
        world.start("NextWord = ('a b'):gmatch('%a')")


def test_pairs_and_next_have_one_order(world):
    code = """
        local t, by_pairs, by_next = { 7, z = 1, a = 1, [10] = 1, [-1.5] = 1, [true] = 1, m = false }, {}, {}
        for key in pairs(t) do by_pairs[#by_pairs + 1] = key end
        for key in next, t do by_next[#by_next + 1] = key t[key] = nil end
        return by_pairs, by_next, next(t)
    """
    order = [-1.5, 1, 10, "a", "m", "z", True]
    assert result(world.start(), code) == [order, order, None]


def test_sorting_keeps_ties_in_order(world):
    code = """
        local t = {}
        for i = 1, 300 do t[i] = i end
        table.sort(t, function(a, b) return a % 3 < b % 3 end)
        return t
    """
    assert result(world.start(), code) == [sorted(range(1, 301), key=lambda n: n % 3)]


def test_chance_comes_only_from_the_seed(world):
    roll = Execute("return math.random(), math.random(1000000), math.random(-5, -5)")
    first, again, other = (world.open(seed=seed).run_all([roll, roll]) for seed in (7, 7, 8))
    assert first == again != other
    assert first[0] != first[1] and first[0].values[2] == -5


def test_print_goes_to_the_log_and_cannot_flood_it(world, caplog):
    with caplog.at_level(logging.INFO, "questengine.script"):
        result(
            world.start(),
            "print('a', 1, nil, ('自由'):sub(1, 4)) LuaFn_Mession_Print('%s') "
            "for i = 1, 5000 do print(i) end",
        )
    assert caplog.messages[:2] == ["a\t1\tnil\t自\ufffd", "%s"]
    assert len(caplog.messages) == 1001


def test_plain_values_cross_both_ways(world):
    shared = ()
    args = [
        None,
        True,
        -(2**63),
        1.5,
        "文\"'\\]]",
        [shared, shared],
        {"items": {1: "a", 3: [2]}, "keys": False},
    ]
    reply = world.start("function Echo(...) return ... end").run(Invoke("Echo", args))
    assert reply.values == [*args[:5], [[], []], args[6]]


@pytest.mark.parametrize(
    "argument", [object(), b"bytes", 2**63, float("inf"), "\ud800", "\0", {(1,): 1}, len]
)
def test_what_is_not_plain_does_not_cross(world, argument):
    assert (
        world.start("function Echo(x) return x end").run(Invoke("Echo", [argument])).reason == "bad_argument"
    )


def test_a_function_cannot_be_a_result_and_the_command_is_undone(world):
    engine = world.start("--\nfunction Give() Lua_Mession_GiveItem(1, 1) return { print } end")
    assert engine.run(Invoke("Give")).detail.startswith(
        "lua/npc/main.lua:2: result 1 cannot be or hold a function"
    )
    assert engine.player(1).items == {}
