"""What is stored is what comes back, in the same order, on each database."""

import pytest
from worlds import AWKWARD

from questengine import CreatePlayer, Execute, SetVar


def test_values_come_back_exactly(either):
    values = [
        True,
        1,
        1.5,
        "1",
        "'); DROP TABLE players; --",
        -(2**63),
        [1, [2]],
        {1: "a", "1": "b"},
        {"$pairs": 1},
    ]
    either.start().run_all(SetVar(1, f"v{index}", value) for index, value in enumerate(values))
    assert repr(list(either.restart().player(1).vars.values())) == repr(values)


def test_text_stays_text_in_keys_and_names(either):
    def commands():
        for number, text in enumerate(AWKWARD, 2):
            yield CreatePlayer(number, text, request_id=text)
            yield Execute(f"Lua_Mession_AddWorldVar({lua_string(text)}, {number})", request_id=f"add {text}")

    either.start().run_all(commands())
    engine = either.restart()
    assert all(reply.ok for reply in engine.run_all(commands()))
    assert list(engine.players(after=1).values()) == AWKWARD
    for number, text in enumerate(AWKWARD, 2):
        assert engine.run(Execute(f"return Lua_Mession_GetWorldVar({lua_string(text)})")).values == [number]


def lua_string(text):
    return '"' + "".join(f"\\{byte:03}" for byte in text.encode()) + '"'


def test_the_largest_id_and_the_finest_time_are_exact(either, clock):
    player = 2**63 - 1
    engine = either.start("function Event_1_Request(p) end", players=[player])
    clock.advance(0.1234567)
    engine.run(Execute(f"Lua_Mession_StartTimer({player}, 1 / 3, 1)"))
    engine = either.restart()
    assert list(engine.players()) == [player]
    assert engine.next_due() == engine.player(player).timers[0].due == clock.now + 1 / 3
    assert engine.next_due(after=clock.now + 1 / 3) is None


@pytest.mark.parametrize("counter", ["serial", "completions"])
def test_an_import_whose_counters_would_overflow_is_refused(either, counter):
    engine = either.start()
    engine.run(Execute("Lua_Mession_SetID(1, 7)"))
    exported = engine.export_player(1).decode()
    reply = engine.import_player(exported.replace(f'"{counter}": 0', f'"{counter}": {2**63 - 1}').encode(), 2)
    assert (reply.reason, "too large" in reply.detail) == ("bad_argument", True)
    assert engine.import_player(exported.encode(), 2).ok
