"""The moves that are worth trying in a state, for the parts that a search is about."""

import math
from collections.abc import Collection, Iterator
from itertools import count, islice
from typing import Any, Final

from msgspec.structs import replace

from questengine.content.catalogue import Objective, Quest
from questengine.engine.commands import Abandon, Accept, GiveItem, SetVar, Submit, TakeItem
from questengine.rules import objectives, variables
from questengine.rules.index import COLLECT, KILL, TALK
from questengine.state.model import READY, Menu
from questengine.state.player import Player
from questengine.tools.explore import moves
from questengine.tools.explore.ground import Ground
from questengine.tools.explore.landmarks import stated_values
from questengine.tools.explore.moves import BAG, CLOCK, DAY, HOUR, INSIDE, PLAYER, Move, Part, Spot, one
from questengine.tools.explore.survey import Survey

LARGEST_BAG: Final = 300  # that is filled
FIRST_FILLER: Final = 900_000_001


def choices(ground: Ground, spot: Spot, parts: Collection[Part]) -> list[Move]:
    survey, player = ground.survey, ground.go(spot).player
    if spot.menu:
        return [*picks(survey, spot.menu, parts), moves.CLOSE]
    found: list[Move] = []
    for part in parts:
        kind, key = part
        found += survey.doors.get(part, ())
        if kind == "quest":
            found += _for_quest(ground, player, key)
        elif kind in ("item", "var"):
            found += _supplies(ground, player, part, parts)
        elif part == BAG:
            found += _fill(survey, player, parts)
        if kind == "item" and key in player.items:
            found.append(one(part, TakeItem(PLAYER, key, player.items[key]), free=True))
    found += make_room(survey, player, parts)
    found += map(moves.wait, _waits(ground, player, parts))
    # A script may wait for a date. Going there is a guess, so that the end of a festival is no dead end.
    dates = (date for date in ground.states.dates if CLOCK in parts and date >= spot.mark.now)
    found += (replace(moves.wait(math.ceil(date - spot.mark.now) + 1), guessed=True) for date in dates)
    return list(dict.fromkeys(found))


def picks(survey: Survey, menu: Menu, parts: Collection[Part]) -> Iterator[Move]:
    for option in menu.options:
        if option.action == "ask":
            yield from (moves.pick(option, answer) for answer in survey.answers(option.function))
        elif option.function or ("quest", option.quest) in parts:
            yield moves.pick(option)


def towards(survey: Survey, player: Player, goal: Objective) -> Iterator[Move]:
    """What the game or the player can do for an objective."""
    needed, part = objectives.still_needed(goal, player.running[goal.quest]), ("quest", goal.quest)
    if not needed:
        return
    if goal.kind != COLLECT:
        for target in goal.targets:
            if survey.game_reports(goal.kind, target):
                yield survey.report(goal.kind, target, needed, part)
        return
    if goal.drop_from and goal.drop_chance:
        kills = needed if goal.drop_chance >= 100 else math.ceil((needed + 10) * 300 / goal.drop_chance)
        yield survey.report(KILL, goal.drop_from[0], kills, part)
    for item in goal.targets:
        if survey.supplies(("item", item)):
            yield one(("item", item), GiveItem(PLAYER, item, needed))


def make_room(survey: Survey, player: Player, kept: Collection[Part]) -> Iterator[Move]:
    slots = survey.tables.settings.bag_slots
    if slots and len(player.items) + 2 > slots:
        spare = [item for item in sorted(player.items) if ("item", item) not in kept]
        if spare:
            yield Move(BAG, tuple(TakeItem(PLAYER, item, player.items[item]) for item in spare))


def _for_quest(ground: Ground, player: Player, quest: int) -> Iterator[Move]:
    survey, part, run = ground.survey, ("quest", quest), player.running.get(quest)
    row = survey.tables.quests.get(quest)
    if row and run:
        for goal in row.objectives:
            yield from towards(survey, player, goal)
        if run.state == READY:
            yield from map(survey.click, row.enders)
            for choice in (row.reward_choices or [None]) if survey.game_submits(quest) else ():
                yield one(part, Submit(PLAYER, quest, choice))
        yield from (survey.report(kind, to or 1, 1, part) for kind, to in row.fail_on if to or kind != TALK)
    elif row and not (row.repeat == "once" and ground.states.completions(quest)):
        yield from map(survey.click, row.givers)
        if survey.game_accepts(quest):
            yield one(part, Accept(PLAYER, quest))
        for wanted, value in stated_values(row.requires):
            yield from supply(ground, player, wanted, value)
    if run and (row is None or row.can_abandon):
        yield one(part, Abandon(PLAYER, quest), free=True)


def supply(ground: Ground, player: Player, part: Part, value: Any, guessed: bool = False) -> Iterator[Move]:
    """The game brings a count up to a value, or sets a variable to one of its own kind."""
    kind, key = part
    if not ground.survey.supplies(part):
        return
    if kind == "item":
        if type(value) is int and value > (held := player.items.get(key, 0)):
            yield one(part, GiveItem(PLAYER, key, value - held))
        return
    first = ground.survey.tables.settings.vars[key]
    alike = type(value) is type(first) or {type(value), type(first)} == {int, float}
    if alike and value != variables.get(ground.game.turn, player, key):
        yield one(part, SetVar(PLAYER, key, value), guessed=guessed)


def _supplies(ground: Ground, player: Player, part: Part, parts: Collection[Part]) -> Iterator[Move]:
    wanted = ground.survey.landmarks.of_scripts.get(part, {})
    if any(reader in ground.links.scripted and reader in parts for reader in ground.links.readers[part]):
        first: Any = ground.survey.tables.settings.vars.get(part[1], 0)
        basic = {1: False} if part[0] == "item" else {True: False, False: False, first: False}
        for value, guessed in (*basic.items(), *wanted.items()):
            if type(value) not in (int, float) or type(first) not in (int, float) or value >= first:
                yield from supply(ground, player, part, value, guessed)


def _fill(survey: Survey, player: Player, parts: Collection[Part]) -> Iterator[Move]:
    room = (survey.tables.settings.bag_slots or 0) - len(player.items)
    if 0 < room <= LARGEST_BAG:
        known = count(FIRST_FILLER) if survey.tables.items is None else survey.tables.items
        spare = (item for item in known if survey.supplies(("item", item)) and item not in player.items)
        fillers = list(islice((item for item in spare if ("item", item) not in parts), room))
        if len(fillers) == room:
            yield Move(BAG, tuple(GiveItem(PLAYER, item) for item in fillers))


def _waits(ground: Ground, player: Player, parts: Collection[Part]) -> Iterator[int]:
    now = ground.rehearsal.mark.now
    if player.timers or INSIDE in parts:
        due = ground.rehearsal.next_due()
        deadlines = [timer.due for timer in player.timers.values() if not timer.event]
        yield from (max(math.ceil(each - now), 0) for each in (due, *deadlines) if each is not None)
    for kind, key in parts:
        if kind == "quest" and key in player.quests and player.quests[key].returns_at > now:
            yield math.ceil(player.quests[key].returns_at - now)
    if CLOCK in parts:
        yield from (3 * HOUR, DAY, 8 * DAY, 32 * DAY)


def repeats_at_will(quest: Quest) -> bool:
    """Whether its row sets no time between hand-ins, and does not count them."""
    is_capped = any(part == ("quest", quest.id) for part, _ in stated_values(quest.requires))
    return quest.repeat == "always" and not quest.cooldown and not is_capped
