"""Something happened to a player: objectives move, quests fail, items drop and triggers fire."""

import math
from collections.abc import Iterable

from questengine.content.catalogue import Objective, Trigger
from questengine.rules import conditions, endings, inventory, objectives
from questengine.rules.index import Listeners
from questengine.rules.turn import Turn
from questengine.state.player import Player


def report(
    turn: Turn, players: Iterable[Player], kind: str, target: int, count: int, by_game: bool = False
) -> None:
    listeners = turn.index.listeners.get((kind, target)) or turn.index.any_target.get(kind)
    if listeners is None:
        return
    for player in players:
        # Drops are picked first, so that a stage that this report opens gets none.
        if listeners.drops:
            _queue_drops(turn, player, listeners, count)
        if listeners.fails:
            for quest in sorted(player.running.keys() & listeners.fails):
                endings.fail_regardless(turn, player, quest)
        if listeners.objectives:
            ready = _advance(turn, player, listeners.objectives, count)
            if ready:
                # A script cannot go on after a refusal, but the game's report can: it keeps its kill.
                objectives.announce(turn, player, ready, by_game)
        for trigger in listeners.triggers:
            name = f"the trigger of event {trigger.event}"
            turn.later.append((name, player.id, _trigger, (player, trigger, target, count)))


def _advance(turn: Turn, player: Player, matching: dict[int, list[Objective]], count: int) -> list[int]:
    """Returns the quests whose OnReady is due."""
    ready = []
    for quest in sorted(player.running) if len(player.running) > 1 else player.running:
        if quest in matching:
            run = player.running[quest]
            progress = dict(run.progress)
            for objective in matching[quest]:
                so_far = progress.get(objective.key, 0)
                if objective.stage <= run.stage and so_far < objective.count:
                    progress[objective.key] = min(so_far + count, objective.count)
            if objectives.update(turn, player, turn.quests[quest], run, progress):
                ready.append(quest)
    return ready


def _queue_drops(turn: Turn, player: Player, listeners: Listeners, kills: int) -> None:
    wanted: dict[int, list[Objective]] = {}
    for quest in sorted(player.running):
        for objective in listeners.drops.get(quest, ()):
            if objectives.still_needed(objective, player.running[quest]):
                wanted.setdefault(objective.targets[0], []).append(objective)
    for item, wanting in wanted.items():
        turn.later.append((f"the drop of item {item}", player.id, _drop, (player, item, wanting, kills)))


def _drop(turn: Turn, player: Player, item: int, wanting: list[Objective], kills: int) -> None:
    """Each kill drops the item at most once, however many objectives want it."""
    needs: dict[int, int] = {}
    for objective in wanting:
        if run := player.running.get(objective.quest):
            needs[objective.quest] = needs.get(objective.quest, 0) + objectives.still_needed(objective, run)
    needed = max(needs.values(), default=0)
    dropped = _roll(turn, kills, max(objective.drop_chance for objective in wanting), needed)
    if dropped:
        inventory.give(turn, player, item, dropped)


def _roll(turn: Turn, kills: int, percent: float, needed: int) -> int:
    if percent >= 100:
        return min(kills, needed)
    if percent <= 0:
        return 0
    random, dropped = turn.source.random(), 0
    while dropped < needed:
        # Skip to the next lucky kill, so that a huge count costs no more than what it drops.
        kills -= 1 + int(math.log1p(-random.random()) / math.log1p(-percent / 100))
        if kills < 0:
            break
        dropped += 1
    return dropped


def _trigger(turn: Turn, player: Player, trigger: Trigger, target: int, count: int) -> None:
    if trigger.requires is None or conditions.holds(turn, player, trigger.requires):
        turn.scripts.call_with(turn.hooks.events[trigger.event], player.id, (player.id, target, count))
