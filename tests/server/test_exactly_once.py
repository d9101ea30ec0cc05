"""Two servers take the same hand-ins at once, while one of them is killed or the database restarts."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException
from threading import Condition, Event

import pytest
from server.serving import PATIENCE, command

from questengine import Execute

PLAYERS, MOST_ROUNDS = range(1, 5), 5000
SCRIPT = (
    'function Quest_OnSubmit(p, q) Lua_Mession_Effect(p, "Mail", q) Lua_Mession_AddWorldVar("paid", 1) end'
)
TABLES = """
    [[quests]]
    id = 1
    name = "Again and again"
    repeat = "always"
    reward_vars = "gold*10"

    [[quests]]
    id = 2
    name = "Once for each ticket"
    repeat = "always"
    reward_items = "7"

    [[objectives]]
    quest = 2
    key = "ticket"
    kind = "collect"
    targets = "6"
"""


class Crowd:
    """Each round goes to both servers at once, and to the other one whenever it gets no 200."""

    def __init__(self, servers):
        self.servers, self.done, self.progress = servers, Event(), Condition()
        self.rounds, self.setbacks = Counter(), []

    def play(self, player):
        with ThreadPoolExecutor(2) as pair:
            while not self.done.is_set() and self.rounds[player] < MOST_ROUNDS:
                one, other = pair.map(self._send, [player] * 2, (0, 1))
                # The shared request IDs give both the same replies. Of two rival hand-ins, one wins.
                assert one[:-1] == other[:-1] and all(reply["ok"] for reply in one[:-1])
                assert {one[-1]["reason"], other[-1]["reason"]} == {None, "not_active"}
                with self.progress:
                    self.rounds[player] += 1
                    self.progress.notify_all()

    def goes_on(self):
        with self.progress:
            goal = self.rounds.total() + 20
            assert self.progress.wait_for(lambda: self.rounds.total() >= goal, PATIENCE)

    def _send(self, player, side):
        name, give_up = f"{player}-{self.rounds[player]}", time.monotonic() + PATIENCE
        commands = [
            command("Accept", player=player, quest=1, request_id=f"{name}-a"),
            command("Submit", player=player, quest=1, request_id=f"{name}-b"),
            command("GiveItem", player=player, item=6, request_id=f"{name}-c"),
            command("Accept", player=player, quest=2, request_id=f"{name}-d"),
            command("Submit", player=player, quest=2, request_id=f"{name}-from-{side}"),
        ]
        while time.monotonic() < give_up:
            try:
                answer = self.servers[side].post(*commands)
                if answer.status == 200:
                    return answer.json
                assert answer.refusal == (503, "store_error")
                self.setbacks.append("store_error")
            except (OSError, HTTPException):
                self.setbacks.append("no answer")
            side = 1 - side
        raise AssertionError("neither server came back")


@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_every_reward_is_paid_exactly_once(kind, world, launch, request):
    db = request.getfixturevalue("postgres") if kind == "postgres" else world.path / "shared.sqlite"
    world.start(SCRIPT, TABLES, players=PLAYERS, db=db).close()
    crowd = Crowd([server.ready() for server in [launch("--db", db), launch("--db", db)]])
    with ThreadPoolExecutor(len(PLAYERS)) as pool:
        playing = [pool.submit(crowd.play, player) for player in PLAYERS]
        try:
            for side in (0, 1):
                crowd.goes_on()
                crowd.servers[side].stop()
                crowd.servers[side] = launch("--db", db).ready()
            for mode in ("immediate", "fast") if kind == "postgres" else ():
                crowd.goes_on()
                request.getfixturevalue("cluster").restart(mode)
            crowd.goes_on()
        finally:
            crowd.done.set()
            for each in playing:
                each.result()
    assert set(crowd.setbacks) == ({"no answer", "store_error"} if kind == "postgres" else {"no answer"})
    engine = world.open(db=db)
    mail = Counter((effect.player, *effect.args) for effect in engine.outbox())
    for player in PLAYERS:
        rounds, stored = crowd.rounds[player], engine.player(player)
        assert (stored.vars, stored.items) == ({"gold": 10 * rounds}, {7: rounds})
        assert mail[player, 1] == mail[player, 2] == rounds
    assert engine.run(Execute("return Lua_Mession_GetWorldVar('paid')")).values == [2 * crowd.rounds.total()]
    for server in crowd.servers:
        assert server.get("/v1/players/1")["items"] == {"7": crowd.rounds[1]}
