"""Whether a player may take a quest, and why not."""

import math
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from questengine.content.catalogue import Quest
from questengine.content.conditions import And, Condition
from questengine.rules import bag, conditions, quest_hooks
from questengine.rules.refusal import Misuse, Refusal
from questengine.rules.turn import Turn
from questengine.state.entry import QuestEntry
from questengine.state.model import ACTIVE, NEVER_TAKEN, READY
from questengine.state.player import Player

# Whether it is met, and a function that words it with its subject. Most are never worded.
Requirement: TypeAlias = tuple[bool, Callable[[Turn, Player, Any], str], Any]


def row(turn: Turn, quest: int) -> Quest:
    if quest not in turn.quests:
        raise Misuse("unknown_quest", f"quest {quest} is not in the quests table")
    return turn.quests[quest]


def title(turn: Turn, quest: int) -> str:
    return f"quest {quest} ({turn.quests[quest].name})" if quest in turn.quests else f"quest {quest}"


def requirements(turn: Turn, player: Player, quest: Quest) -> Iterator[Requirement]:
    """What the quest's row asks of a player who is not on it."""
    last = player.quests.get(quest.id, NEVER_TAKEN)
    if last.completions:
        yield not _holds_back(turn, quest, last), _word_return, quest
    for earlier in quest.after:
        yield player.quests.get(earlier, NEVER_TAKEN).completions > 0, _word_after, earlier
    if quest.requires is not None:
        for part in quest.requires.parts if isinstance(quest.requires, And) else (quest.requires,):
            yield conditions.holds(turn, player, part), _word_condition, part
    if quest.group:
        for rival in turn.catalogue.groups[quest.group]:
            if rival is not quest:
                yield not _blocks(turn, player, rival), _word_rival, rival


def obstacle(
    turn: Turn, player: Player, quest_id: int, quest: Quest | None, last: QuestEntry
) -> Refusal | None:
    """What stops the player from taking the quest now, or None. `quest` is its row, if it has one."""
    if last.state == ACTIVE or last.state == READY:
        return _unavailable(turn, quest_id, "the player is already on it")
    if quest is not None:
        for met, word, subject in requirements(turn, player, quest):
            if not met:
                return _unavailable(turn, quest_id, word(turn, player, subject))
    if quest_id in turn.hooks.quests or turn.hooks.for_every_quest:
        reason = quest_hooks.veto(turn, player, quest_id)
        if reason is not None:
            return _unavailable(turn, quest_id, reason)
    if quest is None and len(player.running) < turn.max_active:
        return None
    return no_room(turn, player, quest, last)


def no_room(turn: Turn, player: Player, quest: Quest | None, last: QuestEntry) -> Refusal | None:
    if len(player.running) >= turn.max_active:
        return Refusal("quest_log_full", f"the quest log is full: it holds {turn.max_active} quests")
    if quest is not None and quest.start_items:
        return bag.no_room(turn, player, start_items(quest, last))
    return None


def meets_requirements(turn: Turn, player: Player, quest: Quest) -> bool:
    return quest.id not in player.running and all(met for met, _, _ in requirements(turn, player, quest))


def start_items(quest: Quest, last: QuestEntry) -> dict[int, int]:
    due = {item: count - last.withheld.get(item, 0) for item, count in quest.start_items.items()}
    return {item: count for item, count in due.items() if count > 0}


def _holds_back(turn: Turn, quest: Quest, entry: QuestEntry) -> bool:
    """Whether a past hand-in still counts against the quest and its group."""
    return quest.repeat == "once" or (entry.returns_at > 0 and entry.returns_at > turn.now())


def _blocks(turn: Turn, player: Player, rival: Quest) -> bool:
    entry = player.quests.get(rival.id, NEVER_TAKEN)
    return rival.id in player.running or (entry.completions > 0 and _holds_back(turn, rival, entry))


def _unavailable(turn: Turn, quest: int, cause: str) -> Refusal:
    return Refusal("not_available", f"{title(turn, quest)} is not available: {cause}")


def _word_return(turn: Turn, player: Player, quest: Quest) -> str:
    if quest.repeat == "once":
        return "it can be done only once, and has been"
    wait = math.ceil(player.quests[quest.id].returns_at - turn.now())
    if wait <= 0:
        return "it has returned since the last hand-in"
    return f"it returns in {wait // 3600}h {wait // 60 % 60}m {wait % 60}s"


def _word_after(turn: Turn, player: Player, earlier: int) -> str:
    entry = player.quests.get(earlier, NEVER_TAKEN)
    actual = "it has been" if entry.completions else f"its state is {entry.state}"
    return f"{title(turn, earlier)} must be handed in first ({actual})"


def _word_condition(turn: Turn, player: Player, condition: Condition) -> str:
    return f"it requires {condition} ({conditions.facts(turn, player, condition)})"


def _word_rival(turn: Turn, player: Player, rival: Quest) -> str:
    state = player.quests.get(rival.id, NEVER_TAKEN).state
    return f"it excludes {title(turn, rival.id)} in the group {rival.group} (its state is {state})"
