"""What the game can ask without changing anything."""

import logging
from collections.abc import Iterable
from copy import deepcopy

from msgspec import Struct

from questengine.content.catalogue import Quest
from questengine.rules import availability, dialogue, markup, objectives, quest_hooks, timers, values
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.entry import QuestEntry
from questengine.state.model import NEVER_TAKEN, Span, Value
from questengine.state.player import Player

logger = logging.getLogger("questengine")


class QuestStanding(Struct, frozen=True):
    state: str
    progress: dict[str, int]
    completions: int
    item: int  # the item slot


class PendingTimer(Struct, frozen=True):
    handle: int
    due: float
    event: int  # 0 for the deadline of `quest`
    quest: int


class Snapshot(Struct, frozen=True):
    id: int
    name: str
    desc: str
    mission: int
    items: dict[int, int]
    vars: dict[str, Value]
    quests: dict[int, QuestStanding]
    instance: int
    timers: list[PendingTimer]


class JournalObjective(Struct, frozen=True):
    key: str
    text: str
    progress: int
    count: int
    stage: int
    optional: bool
    spans: tuple[Span, ...]


class JournalEntry(Struct, frozen=True):
    quest: int
    name: str
    state: str
    description: str
    spans: tuple[Span, ...]
    objectives: list[JournalObjective]  # of the open stages
    enders: tuple[int, ...]
    deadline: float | None
    current: bool


class Verdict(Struct, frozen=True):
    met: bool
    text: str


def snapshot(turn: Turn, player: Player) -> Snapshot:
    quests = {
        quest: QuestStanding(entry.state, dict(entry.progress), entry.completions, entry.item)
        for quest, entry in sorted(player.quests.items())
    }
    pending = [
        PendingTimer(key, timer.due, timer.event, timer.quest) for key, timer in sorted(player.timers.items())
    ]
    variables = deepcopy(dict(sorted({**turn.settings.vars, **player.vars}.items())))
    items = dict(sorted(player.items.items()))
    return Snapshot(
        player.id,
        player.name,
        player.desc,
        player.mission,
        items,
        variables,
        quests,
        player.instance,
        pending,
    )


def journal(turn: Turn, player: Player) -> list[JournalEntry]:
    return [_entry(turn, player, quest, run) for quest, run in sorted(player.running.items())]


def markers(turn: Turn, player: Player, npcs: Iterable[int]) -> dict[int, str]:
    return {npc: _marker(turn, player, values.whole(npc, "an NPC ID")) for npc in npcs}


def verdicts(turn: Turn, player: Player, quest_id: int) -> list[Verdict]:
    """What handing in asks of a player who is on the quest, or else what accepting does."""
    quest, last = turn.quests.get(quest_id), player.quests.get(quest_id, NEVER_TAKEN)
    if quest_id in player.running:
        return [
            Verdict(
                count >= goal.count,
                f"{markup.render(objectives.describe(turn, goal), player.name)[0]}: {count}/{goal.count}",
            )
            for goal in (quest.objectives if quest else ())
            if not goal.optional
            for count in [last.progress.get(goal.key, 0)]
        ]
    asked = availability.requirements(turn, player, quest) if quest else ()
    found = [Verdict(met, word(turn, player, subject)) for met, word, subject in asked]
    if turn.hooks.of_quest(quest_id, "CanAccept"):
        veto = _veto(turn, player, quest_id)
        found.append(Verdict(veto is None, veto or "its CanAccept hooks allow it"))
    if last.state in ("active", "ready"):
        found.append(Verdict(False, "its run lies dormant: the quest's row is gone"))
    if crowded := availability.no_room(turn, player, quest, last):
        found.append(Verdict(False, crowded.detail))
    return found


def _entry(turn: Turn, player: Player, quest_id: int, run: QuestEntry) -> JournalEntry:
    quest = turn.quests.get(quest_id) or Quest(
        quest_id, f"Quest {quest_id}", player.desc if run.current else ""
    )
    shown = []
    for goal in quest.objectives:
        if goal.stage <= run.stage:
            text, spans = markup.render(objectives.describe(turn, goal), player.name)
            progress = min(run.progress.get(goal.key, 0), goal.count)
            shown.append(
                JournalObjective(goal.key, text, progress, goal.count, goal.stage, goal.optional, spans)
            )
    name, deadline = markup.render(quest.name, player.name)[0], timers.deadline(player, quest_id) or None
    description, spans = markup.render(quest.description, player.name)
    return JournalEntry(
        quest_id, name, run.state, description, spans, shown, quest.enders, deadline, run.current
    )


def _marker(turn: Turn, player: Player, npc: int) -> str:
    if any(dialogue.to_hand_in(turn, player, npc)) or dialogue.is_awaited(turn, player, npc):
        return "?"
    for quest in turn.catalogue.given_by.get(npc, ()):
        if availability.meets_requirements(turn, player, quest) and _veto(turn, player, quest.id) is None:
            return "!"
    return ""


def _veto(turn: Turn, player: Player, quest: int) -> str | None:
    try:
        return quest_hooks.veto(turn, player, quest)
    except Refusal as refusal:
        logger.error("CanAccept of quest %d failed: %s", quest, refusal.detail)
        return refusal.detail
