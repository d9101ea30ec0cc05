"""Making moves on the real scripts, and noting all that they show."""

import math
import re
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Final

from questengine.engine.commands import Choose, CreatePlayer
from questengine.engine.game import Game
from questengine.engine.rehearsal import Rehearsal
from questengine.engine.replies import Reply
from questengine.rules import menus
from questengine.script.observer import Call, Observer
from questengine.state import changes
from questengine.state.model import DONE, Menu
from questengine.tools.check import World
from questengine.tools.explore.links import Links
from questengine.tools.explore.moves import CLOCK, INSIDE, MISSION, PLAYER, Move, Part, Pick, Spot, Taken
from questengine.tools.explore.states import States, changed, menu_key
from questengine.tools.explore.survey import Survey
from questengine.tools.scenarios import steps
from questengine.tools.scenarios.coverage import Coverage

ERROR: Final = re.compile(r"(lua/.*?):(\d+): (.*)")
MOST_VALUES: Final = 64  # of one part, that are each followed up
MOST_GAINS: Final = 4
CREATION: Final[Part] = ("player", 0)


class OutOfTime(Exception):
    pass


class Ground:
    def __init__(self, world: World, seed: int, on_pause: Callable[[], None]) -> None:
        """`on_pause` is called every so often, and may raise OutOfTime."""
        self.coverage, self.random = Coverage(), Random(seed)
        self.moves = 0
        self.news = 0  # counts the lines, errors and hand-ins that were seen for the first time
        self.calls: list[Call] = []  # those of the last move
        self.game = Game(world.path, None, None, Observer(self.calls.append, self._on_line))
        self.survey = Survey(world, self.game)
        self.links = Links(self.survey)
        self.rehearsal = Rehearsal(self.game, steps.START)
        self.states = States(self.survey, self.rehearsal)
        self.errors: dict[tuple[str, int], tuple[Spot, str]] = {}
        self.started: dict[int, Spot] = {}
        self.finished: dict[int, Spot] = {}
        self.menus: dict[Hashable, Spot] = {}
        self.exits: set[Hashable] = set()  # the menus in which some pick has ended the conversation
        self.gains: defaultdict[Part, dict[Part, Spot]] = defaultdict(dict)  # free ones, by the way in
        self.firsts: defaultdict[Part, dict[Hashable, Spot]] = defaultdict(dict)  # each value of each part
        self.fresh: deque[tuple[Part, Spot]] = deque()  # the firsts that nobody has followed up yet
        self.lucky: defaultdict[Part, set[int]] = defaultdict(set)  # dice that showed something new
        self.rolled = False  # whether a script rolled dice in the last move
        self.last_errors: dict[tuple[str, int], str] = {}
        self.last_tried: Spot
        self._endless: set[str] = set()
        self._on_pause, self._next_pause = on_pause, 0.0
        creation = Move(CREATION, (CreatePlayer(PLAYER, steps.default_name(PLAYER)),))
        self.root = self._run(None, creation) or self.last_tried

    def go(self, spot: Spot) -> States:
        self.rehearsal.go_to(spot.mark)
        return self.states

    def base(self, quest: int) -> Spot:
        """Where the longest of the quests before it was handed in."""
        earlier = (self.finished[each] for each in self.survey.before(quest) if each in self.finished)
        return max(earlier, key=lambda spot: spot.depth, default=self.root)

    def make(self, spot: Spot, move: Move, at_any_cost: bool = False) -> Spot | None:
        """Where the move leads, or None if it is refused."""
        if time.monotonic() > self._next_pause:
            self._on_pause()
            self._next_pause = time.monotonic() + 0.05
        self.rolled, self.last_errors = False, {}
        if self._endless and not at_any_cost and repr(move.steps) in self._endless:
            return None
        self.rehearsal.go_to(spot.mark)
        return self._run(spot, move)

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        """For the last few moves of a finding, which the end of the time must not lose."""
        self._next_pause = math.inf
        try:
            yield
        finally:
            self._next_pause = 0

    def follow(self, spot: Spot | None, moves: Iterable[Move]) -> Spot | None:
        for move in moves:
            if spot is None:
                break
            spot = self.make(spot, move)
        return spot

    def _on_line(self, file: str, line: int) -> None:
        self.coverage.on_line(file, line)
        self.news += 1

    def _run(self, parent: Spot | None, move: Move) -> Spot | None:
        rehearsal, taken, ok, news = self.rehearsal, [], True, self.news
        menu, part = (parent.menu, move.part or parent.part) if parent else (None, CREATION)
        self.calls.clear()
        self.moves += 1
        for step in move.steps:
            if isinstance(step, steps.Skip):
                rehearsal.skip(step.seconds)
                taken.append(Taken(step))
                continue
            command = _choice(menu, step) if isinstance(step, Pick) else step
            if command is None:
                return None
            reply = rehearsal.run(command, move.dice)
            taken.append(Taken(command, menu, reply, rehearsal.mark.log, rehearsal.rolled))
            # An NPC's default talk is picked by chance too, which changes nothing.
            self.rolled |= rehearsal.rolled and (
                bool(self.calls) or part in self.links.scripted or part == CLOCK
            )
            menu = self.states.player.menu
            if not (ok := reply.ok):
                break
        spot = self.last_tried = Spot(parent, move, part, taken, rehearsal.mark, menu)
        for each in taken:
            if each.reply:
                self._note(spot, each.reply, each.log)
        if self.rolled and self.news > news:
            self.lucky[part].add(move.dice)
        if ok and menu:
            self.menus.setdefault(menu_key(menu), spot)
        elif ok and parent and isinstance(move.steps[0], Pick):
            self.exits.add(menu_key(parent.menu))
        return spot if ok else None

    def _note(self, spot: Spot, reply: Reply, log: Sequence[changes.Record]) -> None:
        ways = _woken(log) if spot.part == CLOCK else [spot.part]
        for way in ways if self.calls else ():
            self.links.watch(way, self.calls)
        if reply.reason == "script_error":
            self._note_error(spot, reply.detail)
        for _, kind, key, old, new in log:
            if kind == changes.FAILURE and old == "script_error":
                self._note_error(spot, new)
            elif kind == changes.QUEST:
                self._note_quest(spot, reply, key, new.state == DONE)
            elif kind in (changes.ITEM, changes.VAR) and spot.move.free and _is_gain(old, new):
                gains = self.gains[spot.part]
                if len(gains) < MOST_GAINS:
                    gains.setdefault(("item" if kind == changes.ITEM else "var", key), spot)
        for part in dict.fromkeys(changed(log)):
            self.links.writers[part].update((way, None) for way in ways if way != part)
            values, value = self.firsts[part], self.states.value(part)
            if value not in values and (len(values) < MOST_VALUES or part == MISSION) and reply.ok:
                values[value] = spot
                self.fresh.append((part, spot))

    def _note_quest(self, spot: Spot, reply: Reply, quest: int, done: bool) -> None:
        seen = self.finished if done else self.started
        if quest not in seen:
            self.news += 1
            self.coverage.on_reply(reply)
        if quest not in seen or spot.depth < seen[quest].depth:
            seen[quest] = spot

    def _note_error(self, spot: Spot, detail: str) -> None:
        if "[limits]" in detail:  # it takes too long to run into again and again
            self._endless.add(repr(spot.move.steps))
        if (found := ERROR.match(detail)) and not spot.move.guessed:
            place = (found[1], int(found[2]))
            self.last_errors[place] = found[3]
            self.news += place not in self.errors
            if place not in self.errors or _doubt(spot) < _doubt(self.errors[place][0]):
                self.errors[place] = spot, found[3]


def _doubt(spot: Spot) -> tuple[bool, int]:
    return any(each.move.guessed for each in spot.backwards()), spot.depth


def _choice(menu: Menu | None, pick: Pick) -> Choose | None:
    wanted, found = pick.option, None
    for key, option in menus.by_id(menu).items():
        if option == wanted:
            return Choose(PLAYER, key, pick.text)
        if option.function and (option.function, option.args) == (wanted.function, wanted.args):
            found = found or Choose(PLAYER, key, pick.text)
    return found


def _woken(log: Sequence[changes.Record]) -> list[Part]:
    """The timers, deadlines and instance runs that a Tick ended."""
    ended = [(kind, old) for _, kind, _, old, new in log if new is None]
    timers = [old for kind, old in ended if kind == changes.TIMER]
    woken = [("timer", timer.event) if timer.event else ("quest", timer.quest) for timer in timers]
    return [*woken, *[INSIDE] * any(kind == changes.INSTANCE for kind, _ in ended)]


def _is_gain(old: object, new: object) -> bool:
    return isinstance(new, int | float) and new > (old if isinstance(old, int | float) else 0)
