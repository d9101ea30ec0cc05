"""Catching up with time and with edits: before a player's command, and on Tick."""

import math
from collections.abc import Mapping
from typing import Final

from questengine.content.catalogue import Quest
from questengine.rules import endings, instances, objectives, timers
from questengine.rules.turn import Turn
from questengine.state.changes import INSTANCE
from questengine.state.model import ACTIVE, READY, Timer
from questengine.state.player import Player

UNREVIEWED: Final = -math.inf


def adopt(quests: Mapping[int, Quest], player: Player) -> None:
    """Fill in what a player fresh from the store lacks. The content may have changed since."""
    for quest, entry in player.quests.items():
        if (entry.state == ACTIVE or entry.state == READY) and (entry.scripted or quest in quests):
            player.running[quest] = entry
            if entry.current and not (player.mission and quest in quests):
                player.mission = quest
            if quest in quests:
                player.due = UNREVIEWED


def actor(turn: Turn, player_id: object) -> Player:
    """The player whose command this is, with their overdue deadlines settled."""
    player = turn.players.get(player_id) if type(player_id) is int else None
    if player is None:
        player = turn.player(player_id)
    if player.due and player.due <= turn.now():
        _settle(turn, player)
    if player.instance:
        _settle_instance(turn, player.instance)
    return player


def tick(turn: Turn) -> None:
    now = turn.now()
    stored_runs = turn.source.due(now)
    # What this batch has started is not stored yet.
    due = [
        (timer.due, player.id, handle)
        for player in turn.players.values()
        for handle, timer in player.timers.items()
        if timer.due <= now
    ]
    for run in {*stored_runs, *(int(key) for kind, key in turn.shared if kind == INSTANCE)}:
        if (found := turn.get_shared(INSTANCE, run)) and 0 < found.closes_at <= now:
            due.append((found.closes_at, 0, run))
    for _, player_id, key in sorted(due):
        if player_id:
            _fire(turn, turn.players[player_id], key)
        else:
            instances.time_out(turn, key)
        turn.run_later_steps()


def _settle(turn: Turn, player: Player) -> None:
    for due, handle in _deadlines(turn, player):
        if due <= turn.now():
            _fire(turn, player, handle)
    if player.due == UNREVIEWED:
        for quest in sorted(player.running.keys() & turn.quests.keys()):
            turn.step(f"the review of quest {quest}", player.id, _review, player, quest)
    turn.run_later_steps()
    turn.put_hint(player, "due", min(_deadlines(turn, player), default=(0.0,))[0])
    turn.floor = len(turn.log)


def _settle_instance(turn: Turn, run: int) -> None:
    if 0 < instances.get(turn, run).closes_at <= turn.now():
        instances.time_out(turn, run)
        turn.run_later_steps()
        turn.floor = len(turn.log)


def _deadlines(turn: Turn, player: Player) -> list[tuple[float, int]]:
    return sorted(
        (timer.due, handle)
        for handle, timer in player.timers.items()
        if not timer.event and not timers.is_dormant(turn, player, timer)
    )


def _review(turn: Turn, player: Player, quest: int) -> None:
    run = player.running[quest]
    if run.current and player.mission != quest:  # another became current while this lay dormant
        turn.put_hint(player, "mission", player.mission)
        turn.put_quest(player, quest, run, run := run.but(current=False))
    if objectives.update(turn, player, turn.quests[quest], run, dict(run.progress)):
        turn.later.append((f"OnReady of quest {quest}", player.id, objectives.announce, (player, [quest])))


def _fire(turn: Turn, player: Player, handle: int) -> None:
    timer = player.timers.get(handle)
    if timer is None or timers.is_dormant(turn, player, timer):
        return
    if not timer.event:
        turn.step(
            f"the deadline of quest {timer.quest}", player.id, endings.fail_regardless, player, timer.quest
        )
        return
    name = f"the timer of event {timer.event}"
    turn.step(name, player.id, Turn.put_timer, player, handle, None)
    turn.step(name, player.id, _run_event, player, timer)


def _run_event(turn: Turn, player: Player, timer: Timer) -> None:
    # A timer that this one starts ends with the same run.
    turn.run = (player.id, timer.quest)
    try:
        turn.scripts.call_with(turn.hooks.events[timer.event], player.id, (player.id, *timer.args))
    finally:
        turn.run = None
