import _thread
import threading
from typing import Any, Literal

import pytest

from questengine import ContentError, Execute, Observer, Registry
from questengine.plugin import Amount, Player, Refusal, Turn, effect, get_var, give_item, set_var


@pytest.fixture
def registry():
    registry = Registry.standard()

    @registry.function("Weather")
    def weather(
        map_id: int, unit: Literal["C", "F"] = "C", note: str | None = None
    ) -> tuple[str, float, Any]:
        """The weather on a map."""
        return f"雨 on {map_id} in {unit}", 1.5, note

    @registry.function("Total")
    def total(prices: dict[str, int], *extras: float) -> float:
        return sum(prices.values()) + sum(extras)

    @registry.function("Mail")
    def mail(turn: Turn, player: Player, count: Amount) -> None:
        give_item(turn, player, 7, count)
        set_var(turn, player, "mails", get_var(turn, player, "mails") + 1)
        effect(turn, player.id, "mail", count)
        if count > 5:
            raise Refusal("too_heavy", "the post takes five at most")

    @registry.function("Broken")
    def broken(how: int) -> int:
        if how == 3:
            raise KeyboardInterrupt
        return object() if how == 1 else 1 // 0

    return registry


def test_a_declaration_gives_binding_defaults_and_several_results(world, registry):
    engine = world.start(registry=registry)
    assert engine.run(Execute("return Weather(4/2)")).values == ["雨 on 2 in C", 1.5, None]
    assert engine.run(Execute("return Weather(1, 'F', 'x')")).values == ["雨 on 1 in F", 1.5, "x"]
    assert engine.run(Execute("return Total({a = 1, b = 2}, 3, 0.5), Total({})")).values == [6.5, 0]
    declared = registry.get("Weather")
    assert (declared.signature, declared.doc) == ("Weather(map_id, [unit], [note])", "The weather on a map.")


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("Weather()", "write Weather(map_id, [unit], [note])"),
        ("Weather(1, 'C', 'x', 4)", "wrong number of arguments"),
        ("Weather(1.5)", "map_id must be a whole number"),
        ("Weather(1, 'K')", "unit has the wrong shape"),
        ("Weather(1, 'C', true)", "note must be string or nil"),
        ("Total({a = 'x'})", "prices has the wrong shape"),
        ("Total({}, 1, {})", "argument 3 must be a number"),
        ("Mail(9, 1)", "there is no player 9"),
        ("Mail(1, 0)", "count must be a whole number from 1"),
        ("pcall(Broken, 1)", "its result must be"),
        ("pcall(Broken, 2)", "Broken raised ZeroDivisionError"),
    ],
)
def test_a_wrong_call_is_a_script_error(world, registry, call, cause):
    reply = world.start(registry=registry).run(Execute(f"\n{call}"))
    assert reply.reason == "script_error" and reply.detail.startswith("Execute:2: ") and cause in reply.detail


def test_a_games_function_is_part_of_the_interaction(world, registry):
    engine = world.start(registry=registry)
    sent, refused = engine.run_all([Execute("Mail(1, 2)"), Execute("Mail(1, 6)")])
    assert (sent.ok, refused.reason) == (True, "too_heavy")
    assert (engine.player(1).items, engine.player(1).vars) == ({7: 2}, {"mails": 1})
    assert [(found.name, found.args) for found in engine.outbox()] == [("mail", [2])]


def test_an_interrupt_is_not_swallowed_and_commits_nothing(world, registry):
    engine = world.start(registry=registry)
    with pytest.raises(KeyboardInterrupt):
        engine.run_all([Execute("Mail(1, 1)"), Execute("pcall(Broken, 3)")])
    assert engine.run(Execute("return Lua_Mession_CountItem(1, 7)")).values == [0]


def test_an_interrupt_between_two_calls_is_not_mistaken_for_a_script_error(world, registry):
    @registry.function("Arm")
    def arm() -> None:
        threading.Timer(0.001, _thread.interrupt_main).start()

    engine = world.start(settings="[limits]\nseconds = 30\ninstructions = 1000000000000", registry=registry)
    for _ in range(5):
        with pytest.raises(KeyboardInterrupt):
            engine.run(Execute("Arm() while true do for i = 1, 500 do end Lua_Mession_CountItem(1, 1) end"))
        assert engine.run(Execute("return 1")).values == [1]


def test_a_function_that_calls_the_engine_fails_instead_of_hanging(world, registry):
    @registry.function("Peek")
    def peek() -> str:
        return engine.player(1).name

    engine = world.start(registry=registry)
    assert "cannot call the engine" in engine.run(Execute("Peek()")).detail


def test_a_declaration_that_cannot_work_is_refused_at_once(registry):
    def untyped(x): ...
    def takes_object(x: set[int]) -> None: ...
    def fine() -> None: ...

    for name, function in (("Untyped", untyped), ("Set", takes_object), ("not a name", fine)):
        with pytest.raises(TypeError, match=name):
            registry.function(name)(function)
    with pytest.raises(ValueError, match="twice"):
        registry.function("Lua_Mession_Done")(fine)
    assert Registry.standard().get("Weather") is None


def test_plugins_are_imported_from_the_world(world):
    plugin = """
        from questengine import Registry
        registry = Registry.standard()
        @registry.function("Answer")
        def answer() -> int:
            return 42
    """
    engine = world.write("answering/functions.py", plugin).start(settings='plugins = ["answering.functions"]')
    assert engine.run(Execute("return Answer(), Lua_Mession_GetID(1)")).values == [42, 0]


@pytest.mark.parametrize(
    ("code", "place"), [("x = 1\n1 / 0", "faulty.py:2"), ("x = 1\ndef (", "faulty.py:2")]
)
def test_a_broken_plugin_names_its_line(world, code, place):
    with pytest.raises(ContentError, match=place):
        world.write("faulty.py", code).start(settings='plugins = ["faulty"]')


def test_an_observer_sees_each_call_and_line(world):
    calls, lines = [], set()
    script = """
        function Event_1_Request(p)
          if Lua_Mession_IsHave(p) then
            print("never")
          end
          Lua_Mession_TakeItem(p, 5)
        end
    """
    engine = world.start(script, observer=Observer(calls.append, lambda *place: lines.add(place)))
    engine.run(Execute("Event_1_Request(1)"))
    assert [(call.place, call.args, call.results, bool(call.error)) for call in calls] == [
        ("lua/npc/main.lua:2", [1], [False], False),
        ("lua/npc/main.lua:5", [1, 5], [], True),
    ]
    file = "lua/npc/main.lua"
    assert engine.game.host.executable_lines(file) - {line for name, line in lines if name == file} == {3}
