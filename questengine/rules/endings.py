"""Ending a run: handing in, abandoning and failing."""

from collections.abc import Iterator

from questengine.content.catalogue import Quest
from questengine.rules import availability, bag, objectives, quest_hooks, timers, variables
from questengine.rules.index import COLLECT
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.entry import QuestEntry
from questengine.state.model import DONE, FAILED, NOTHING, READY
from questengine.state.player import Player


def obstacle(turn: Turn, player: Player, quest_id: int) -> Refusal | None:
    """Why the quest is not ready to hand in, or None."""
    run = player.running.get(quest_id)
    if run is None:
        return _not_running(turn, quest_id)
    quest = turn.quests.get(quest_id)
    if quest is None:
        return None
    # A script may reach a player whose runs have not been settled since an edit or a deadline.
    if player.due:
        if 0 < timers.deadline(player, quest_id) <= turn.now():
            return Refusal("not_active", f"{availability.title(turn, quest_id)} is out of time")
        run = objectives.measure(turn, player, quest, run, dict(run.progress))
    if run.state != READY and (unmet := objectives.first_unmet(quest, run)):
        standing = f"{objectives.describe(turn, unmet)} is at {run.progress.get(unmet.key, 0)}/{unmet.count}"
        return Refusal("not_ready", f"{availability.title(turn, quest_id)} is not ready: {standing}")
    return None


def attempt(turn: Turn, player: Player, quest_id: int, choice: int = 0) -> Refusal | None:
    """Hand the quest in, or change nothing and return why not. What a hook refuses is raised."""
    refusal = obstacle(turn, player, quest_id)
    if refusal is not None:
        return refusal
    run, quest = player.running[quest_id], turn.quests.get(quest_id)
    returns_at, ready = 0.0, None
    if quest is not None:
        mark = len(turn.log)
        try:
            moved = _trade(turn, player, quest, choice)
        except Refusal as refused:
            turn.rewind(mark)
            return refused
        returns_at = _returns_at(turn, quest, run)
    done = _ended(run, DONE)
    done.completions, done.returns_at, done.withheld = run.completions + 1, returns_at, NOTHING
    turn.put_quest(player, quest_id, run, done)
    if player.timers:
        timers.end_with_run(turn, player, quest_id)
    if quest is not None and moved:
        ready = objectives.follow_bag(turn, player, moved)
    if quest_id in turn.hooks.quests or turn.hooks.for_every_quest:
        quest_hooks.run(turn, player, quest_id, "OnSubmit")
    if ready:
        objectives.announce(turn, player, ready)
    return None


def submit(turn: Turn, player: Player, quest: int, choice: int = 0) -> None:
    """Hand the quest in, or refuse the interaction."""
    if refusal := attempt(turn, player, quest, choice):
        raise refusal


def abandon(turn: Turn, player: Player, quest: int) -> None:
    if quest in player.running and quest in turn.quests and not turn.quests[quest].can_abandon:
        raise Refusal("cannot_abandon", f"{availability.title(turn, quest)} cannot be abandoned")
    give_up(turn, player, quest)
    quest_hooks.run(turn, player, quest, "OnAbandon")


def fail(turn: Turn, player: Player, quest: int) -> None:
    give_up(turn, player, quest)
    quest_hooks.run(turn, player, quest, "OnFail")


def fail_regardless(turn: Turn, player: Player, quest: int) -> None:
    """Fail the quest, with OnFail as a step of its own, so that a broken hook cannot save it."""
    give_up(turn, player, quest)
    turn.later.append((f"OnFail of quest {quest}", player.id, quest_hooks.run, (player, quest, "OnFail")))


def give_up(turn: Turn, player: Player, quest_id: int) -> None:
    run = player.running.get(quest_id)
    if run is None:
        raise _not_running(turn, quest_id)
    withheld = dict(run.withheld)
    for item, count in run.given.items():
        found = min(count, player.items.get(item, 0))
        if found:
            bag.remove(turn, player, item, found)
        if found < count:
            withheld[item] = withheld.get(item, 0) + count - found
    moved = list(run.given)
    if quest_id in turn.quests:
        moved += _remove_quest_items(turn, player, turn.quests[quest_id])
    ended = _ended(run, FAILED)
    ended.withheld = withheld or NOTHING
    turn.put_quest(player, quest_id, run, ended)
    timers.end_with_run(turn, player, quest_id)
    objectives.recount(turn, player, moved)


def _ended(run: QuestEntry, state: str) -> QuestEntry:
    """Its progress stays, for the hooks that follow to read."""
    ended = run.copy()
    ended.state, ended.current, ended.item = state, False, 0
    ended.stage, ended.was_ready, ended.given = 1, False, NOTHING
    return ended


def _trade(turn: Turn, player: Player, quest: Quest, choice: int) -> list[int]:
    """Take what was collected and pay the rewards. Returns the items that moved."""
    if (choice or quest.reward_choices) and choice not in quest.reward_choices:
        offered = ", ".join(map(str, quest.reward_choices)) or "none"
        problem = f"does not offer item {choice}" if choice else "needs a choice of reward"
        raise Refusal("bad_choice", f"{availability.title(turn, quest.id)} {problem}; it offers {offered}")
    moved = []
    # Take before paying, so that the slots freed count towards the reward.
    if collecting := turn.index.collecting.get(quest.id):
        shares = objectives.shares(turn, player, quest.id, quest.objectives[-1].stage)
        for objective in collecting:
            share = shares[objective.key]
            if sum(share.values()) == objective.count:
                for item in filter(share.get, share):
                    bag.remove(turn, player, item, share[item])
                    moved.append(item)
    if turn.catalogue.items:
        moved += _remove_quest_items(turn, player, quest)
    for item, count in quest.reward_items.items():
        bag.add(turn, player, item, count)
        moved.append(item)
    if choice:
        bag.add(turn, player, choice, quest.reward_choices[choice])
        moved.append(choice)
    for name, amount in quest.reward_vars.items():
        variables.add(turn, player, name, amount)
    return moved


def _remove_quest_items(turn: Turn, player: Player, quest: Quest) -> list[int]:
    spent = [item for item in _items(quest) if item in player.items and bag.is_quest_item(turn, item)]
    if spent:
        others = (
            turn.quests[other] for other in player.running if other != quest.id and other in turn.quests
        )
        spent = sorted(set(spent).difference(*map(_items, others)))
    for item in spent:
        bag.remove(turn, player, item, player.items[item])
    return spent


def _items(quest: Quest) -> Iterator[int]:
    yield from quest.start_items
    for objective in quest.objectives:
        if objective.kind in (COLLECT, "use"):
            yield from objective.targets


def _returns_at(turn: Turn, quest: Quest, run: QuestEntry) -> float:
    if quest.repeat == "once" or (quest.repeat == "always" and not quest.cooldown):
        return 0.0
    # This run began after the last return, whatever a clock that was set back says now.
    now = max(turn.now(), run.returns_at)
    if quest.repeat == "always":
        return now + quest.cooldown
    reset = turn.calendar.next_day(now) if quest.repeat == "daily" else turn.calendar.next_week(now)
    return max(reset, now + quest.cooldown)


def _not_running(turn: Turn, quest: int) -> Refusal:
    return Refusal("not_active", f"the player is not on {availability.title(turn, quest)}")
