"""Starting a run of a quest."""

from questengine.content.catalogue import Quest
from questengine.rules import availability, bag, objectives, quest_hooks, timers
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.entry import QuestEntry
from questengine.state.model import ACTIVE, NEVER_TAKEN, NOTHING
from questengine.state.player import Player


def attempt(turn: Turn, player: Player, quest_id: int, current: bool = False) -> Refusal | None:
    """Accept the quest, or change nothing and return why not. What a hook refuses is raised."""
    quest = turn.quests.get(quest_id)
    last = player.quests.get(quest_id, NEVER_TAKEN)
    refusal = availability.obstacle(turn, player, quest_id, quest, last)
    if refusal is not None:
        return refusal
    run = last.copy()
    run.state, run.scripted, run.current = ACTIVE, quest is None, current
    run.progress, run.stage, run.was_ready = NOTHING, 1, False
    ready = None
    if quest is None:
        turn.put_quest(player, quest_id, last, run)
    else:
        ready = _start(turn, player, quest, last, run)
    if quest_id in turn.hooks.quests or turn.hooks.for_every_quest:
        quest_hooks.run(turn, player, quest_id, "OnAccept")
    if ready:
        objectives.announce(turn, player, ready)
    return None


def accept(turn: Turn, player: Player, quest: int) -> None:
    """Accept the quest, or refuse the interaction."""
    if refusal := attempt(turn, player, quest):
        raise refusal


def _start(turn: Turn, player: Player, quest: Quest, last: QuestEntry, run: QuestEntry) -> list[int]:
    """Store the run with what its row gives it. Returns the quests whose OnReady is due."""
    ready = []
    if quest.start_items:
        run = run.but(given=availability.start_items(quest, last))
        for item, count in run.given.items():
            bag.add(turn, player, item, count)
        ready = objectives.follow_bag(turn, player, run.given)
    run = objectives.measure(turn, player, quest, run, {})
    turn.put_quest(player, quest.id, last, run)
    if quest.time_limit:
        timers.set_deadline(turn, player, quest.id, quest.time_limit)
    if run.was_ready:
        ready.append(quest.id)
    return ready
