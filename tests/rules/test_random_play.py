"""Random play on a database file, beside a twin engine that is spared everything that must not matter.

The twin takes commands one at a time, never restarts, and never sees a refused or repeated command.
If either of those left a trace, or the database lost something, the two would drift apart.
"""

from collections import Counter
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from msgspec.structs import replace
from rules import busy_world
from rules.busy_world import DAILY, EDITS, MEDAL, ONCE, PLAYERS
from rules.playing import DAY, EFFORT, HOUR, everything, spelled_out
from worlds import Clock, World

from questengine import CreatePlayer, DeletePlayer, Engine, Execute, Report

SHARED_STATE = spelled_out("""
    local runs = {}
    for run = 1, @GetWorldVar("run") do
        local inside = @GetInstancePlayers(run)
        runs[run] = {inside, #inside > 0 and @GetInstanceVar(run, "visits")}
    end
    return @GetWorldVar("timers"), runs
""")
SEEDS = st.integers(0, 2**32).map(Random)


def state_of(engine):
    return everything(engine), engine.run(Execute(SHARED_STATE)).values


def stand_in(refused):
    """A command that settles the same players' deadlines, and is then refused before it does anything."""
    if isinstance(refused, CreatePlayer | DeletePlayer):
        return Report(0, "kill", -1)
    return Report(refused.players if isinstance(refused, Report) else refused.player, "kill", -1)


class RandomPlay(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.clock, self.edits = TemporaryDirectory(), Clock(), set()
        self.world = World(Path(self.folder.name), self.clock)
        busy_world.write(self.world, self.edits)
        self.engine = self.world.open()
        self.twin = Engine(self.world.path, ":memory:", clock=self.clock)
        self.sent, self.requests, self.one_offs = 0, [], set()
        self.runs, self.hand_ins, self.last_daily = set(), Counter(), {}
        self.send([CreatePlayer(player, "Ada") for player in PLAYERS])

    def teardown(self):
        try:
            self.restart()
        finally:
            self.twin.close()
            self.world.close()
            self.folder.cleanup()

    @rule(random=SEEDS)
    def play(self, random):
        """Most other rules end with this, since hypothesis leaves some rules out of each game."""
        for size in random.choice(([1] * 8, [2, 6], [16])):
            self.send([self.draw(random) for _ in range(size)])

    @rule(random=SEEDS)
    def repeat_requests(self, random):
        before, repeated = state_of(self.engine), random.sample(self.requests, min(len(self.requests), 5))
        assert self.engine.run_all(command for command, _, _ in repeated) == [
            reply for _, reply, _ in repeated
        ]
        assert state_of(self.engine) == before

    @rule(seconds=st.sampled_from([40, 70, HOUR, DAY // 2, DAY, -40, -DAY]), random=SEEDS)
    def jump(self, seconds, random):
        self.clock.advance(seconds)
        self.requests = [request for request in self.requests if request[2] + DAY > self.clock.now]
        self.play(random)

    @rule(edit=st.sampled_from(EDITS), by_restart=st.booleans(), random=SEEDS)
    def edit(self, edit, by_restart, random):
        self.edits ^= {edit}
        busy_world.write(self.world, self.edits)
        self.twin.reload()
        if by_restart:
            self.engine = self.world.restart()
        else:
            self.engine.reload()
        self.play(random)

    @rule()
    def restart(self):
        in_memory = state_of(self.engine)
        self.engine = self.world.restart()
        assert state_of(self.engine) == in_memory

    @invariant()
    def equals_its_twin(self):
        assert state_of(self.engine) == state_of(self.twin)

    @invariant()
    def each_hand_in_is_paid_once(self):
        for player in map(self.engine.player, self.engine.players()):
            for quest in range(1, 8):
                count = self.hand_ins[player.id, quest]
                assert count == (player.quests[quest].completions if quest in player.quests else 0)
                # A quest that is taken while its row is gone is a scripted one, which pays nothing.
                assert player.vars.get(f"paid{quest}", 0) == count - self.hand_ins[player.id, -quest]
                assert player.vars.get(f"paid{quest}", 0) <= 1 or quest not in ONCE
            assert player.items.get(MEDAL, 0) == sum(player.vars.get(f"paid{n}", 0) for n in range(1, 8))

    def draw(self, random):
        self.sent += 1
        command = busy_world.random_command(random, self.twin)
        return replace(command, request_id=str(self.sent)) if random.random() < 0.3 else command

    def send(self, commands):
        for command, reply in zip(commands, self.engine.run_all(commands), strict=True):
            if reply.ok:
                assert self.twin.run(replace(command, request_id=None)) == reply
            else:
                before = everything(self.twin)[0]
                settled = self.twin.run(stand_in(command)).outcome
                assert replace(settled, reason=reply.reason, detail=reply.detail) == reply.outcome
                assert everything(self.twin)[0] == before
            if command.request_id:
                self.requests.append((command, reply, self.clock.now))
            self.book(reply)

    def book(self, reply):
        for effect in reply.effects:
            if effect.name in ("rang", "closed"):
                assert (effect.name, *effect.args) not in self.one_offs
                self.one_offs.add((effect.name, *effect.args))
        for change in reply.changes:
            if change.kind == "quest":
                self.book_quest((change.player, change.id), change.old, change.new)
            elif change.kind == "player":
                self.runs = {run for run in self.runs if run[0] != change.player}
                self.hand_ins = Counter(
                    {run: n for run, n in self.hand_ins.items() if run[0] != change.player}
                )
                self.last_daily.pop(change.player, None)

    def book_quest(self, run, old, new):
        (player, quest), today = run, (self.clock.now - 6 * HOUR) // DAY
        if old not in ("active", "ready"):
            assert run not in self.runs
            assert quest != DAILY or today > self.last_daily.get(player, 0)
            self.runs.add(run)
        elif new in ("done", "failed"):
            self.runs.remove(run)
        if new == "done":
            self.hand_ins[run] += 1
            self.hand_ins[player, -quest] += f"lose {quest}" in self.edits
            if quest == DAILY:
                self.last_daily[player] = max(today, self.last_daily.get(player, 0) + 1)


TestRandomPlay = RandomPlay.TestCase
TestRandomPlay.settings = settings(
    max_examples=6 * EFFORT,
    stateful_step_count=25,
    derandomize=True,
    phases=[Phase.generate],  # shrinking whole games takes minutes
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
