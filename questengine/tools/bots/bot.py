"""One simulated player, who also plays the game's part. It knows only the tables and its replies."""

from collections import Counter
from collections.abc import Generator
from random import Random
from typing import Any, Final, TypeAlias

from msgspec.structs import replace

from questengine.content.catalogue import Objective, Quest
from questengine.engine import commands as c
from questengine.engine.replies import Option, Reply
from questengine.rules.index import COLLECT, KILL
from questengine.state.model import ACTIVE, DONE, READY
from questengine.tools.explore.landmarks import stated_values
from questengine.tools.explore.moves import Move
from questengine.tools.explore.survey import Survey

Play: TypeAlias = Generator[c.Command, Reply, None]

LOOKS: Final = 20  # at random quests, for one that may be open
MOST_PICKS: Final = 12  # in one conversation
MOST_TRIES: Final = 40  # at one objective, before turning to something else


class Habits:
    """What there is to do in a world. All the bots share it."""

    def __init__(self, survey: Survey) -> None:
        self.survey, self.rows = survey, survey.tables.quests
        self.quests = [row for row in self.rows.values() if row.givers or survey.game_accepts(row.id)]
        self.doors = [move for moves in survey.doors.values() for move in moves if not move.guessed]
        self.doors += [] if self.doors or self.quests else map(survey.click, survey.tables.npcs or ())
        self.answers = ["no idea", *(str(v) for each in survey.landmarks.compared.values() for v in each)]
        self.gifts = [
            (part, value)
            for part, values in survey.landmarks.of_scripts.items()
            for value, guessed in values.items()
            if survey.supplies(part) and not guessed
        ]


class Bot:
    def __init__(self, player: int, habits: Habits, random: Random) -> None:
        self.player, self._habits, self._random = player, habits, random
        self.hand_ins = 0
        self._running: dict[int, str] = {}
        self._done: set[int] = set()
        self._progress: Counter[tuple[int, str | None]] = Counter()
        self._items: dict[int, int] = {}
        self._last_npc = 0

    def hear(self, kind: str, subject: int, key: str | None, new: Any) -> None:
        """A change to this player, from anyone's command."""
        if kind == "progress":
            self._progress[subject, key] = new
        elif kind == "item":
            self._items[subject] = new
            if not new:
                del self._items[subject]
        elif kind == "quest" and new in (ACTIVE, READY):
            self._running[subject] = new
        elif kind == "quest":
            self._running.pop(subject, None)
            if new == DONE:
                self._done.add(subject)
                self.hand_ins += 1

    def play(self) -> Play:
        habits, random = self._habits, self._random
        while True:
            rows = [habits.rows[quest] for quest in self._running if quest in habits.rows]
            luck = random.random()
            if luck < 0.01 and self._running:
                yield c.Abandon(self.player, random.choice(list(self._running)))
            elif luck < 0.03 and self._items:
                yield c.TakeItem(self.player, *random.choice(list(self._items.items())))
            elif luck < 0.05 and habits.gifts:
                yield from self._supply(*random.choice(habits.gifts))
            elif habits.doors and (luck < 0.35 or not (habits.quests or rows)):
                yield from self._wander()
            elif rows and (len(rows) > 2 or luck < 0.8 or not habits.quests):
                yield from self._work_on(random.choice(rows))
            elif habits.quests:
                yield from self._take_quest()
            else:
                yield c.Close(self.player)

    def _wander(self) -> Play:
        """A scripted errand tends to go on at the NPC where it began."""
        doors = [self._random.choice(self._habits.doors)]
        if self._last_npc and self._running.keys() - self._habits.rows and self._random.random() < 0.8:
            known = self._habits.survey.doors
            hooks = sorted(self._habits.survey.hooks.npcs.get(self._last_npc, ()))
            parts = [("npc", self._last_npc), *(("hook", (self._last_npc, hook)) for hook in hooks)]
            doors = [move for part in parts for move in known.get(part, ()) if not move.guessed] or doors
        command, before = self._own(self._random.choice(doors)), len(self._running)
        yield from self._talk(command)
        if len(self._running) > before:
            self._last_npc = getattr(command, "npc", 0)

    def _take_quest(self) -> Play:
        survey = self._habits.survey
        for _ in range(LOOKS):
            row = self._random.choice(self._habits.quests)
            is_new = row.id not in self._running and (row.id not in self._done or row.repeat == "always")
            if is_new and self._done.issuperset(survey.before(row.id)):
                break
        for part, value in dict(reversed(stated_values(row.requires))).items():
            yield from self._supply(part, value)
        if row.givers:
            yield from self._talk(self._own(survey.click(self._random.choice(row.givers))), row.id)
        else:
            yield c.Accept(self.player, row.id)

    def _work_on(self, row: Quest) -> Play:
        for goal in row.objectives:
            for _ in range(MOST_TRIES):
                if self._running.get(row.id) != ACTIVE or self._progress[row.id, goal.key] >= goal.count:
                    break
                if not (command := self._towards(goal)) or not (yield command).ok:
                    break
        if self._running.get(row.id) == READY and self._habits.survey.game_submits(row.id):
            yield c.Submit(self.player, row.id, next(iter(row.reward_choices), None))
        elif row.enders:
            yield from self._talk(self._own(self._habits.survey.click(row.enders[0])), row.id)
        else:
            yield c.Close(self.player)

    def _towards(self, goal: Objective) -> c.Command | None:
        survey, target = self._habits.survey, self._random.choice(goal.targets)
        if goal.drop_from:
            return c.Report(self.player, KILL, self._random.choice(goal.drop_from))
        if goal.kind == COLLECT:
            return c.GiveItem(self.player, target) if survey.supplies(("item", target)) else None
        if survey.game_reports(goal.kind, target):
            return self._own(survey.report(goal.kind, target, 1, ("quest", goal.quest)))
        return None

    def _talk(self, opening: c.Command, quest: int = 0) -> Play:
        """Follow the quest's pages where there are any, or else pick at random."""
        options: list[Option] = (yield opening).options
        for _ in range(MOST_PICKS):
            wanted = [each for each in options if each.quest == quest] or [e for e in options if not e.quest]
            if not (wanted := wanted if quest else options):
                break
            option = self._random.choice(wanted)
            answer = self._random.choice(self._habits.answers) if option.asks else None
            options = (yield c.Choose(self.player, option.id, answer)).options
        if options:
            yield c.Close(self.player)

    def _supply(self, part: tuple[str, Any], value: Any) -> Play:
        if self._habits.survey.supplies(part):
            if part[0] == "var":
                yield c.SetVar(self.player, part[1], value)
            elif type(value) is int and value > self._items.get(part[1], 0):
                yield c.GiveItem(self.player, part[1], value)

    def _own(self, move: Move) -> c.Command:
        (command,) = move.steps
        assert isinstance(command, c.Command)
        return replace(command, **{"players" if isinstance(command, c.Report) else "player": self.player})
