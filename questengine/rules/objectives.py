"""Progress, stages and readiness of a run."""

from collections.abc import Iterable

from questengine.content.catalogue import Objective, Quest
from questengine.rules import bag, quest_hooks
from questengine.rules.allocation import allocate
from questengine.rules.index import COLLECT
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.entry import QuestEntry
from questengine.state.model import ACTIVE, READY
from questengine.state.player import Player


def describe(turn: Turn, objective: Objective) -> str:
    if objective.text:
        return objective.text
    if objective.kind == COLLECT:
        return "collect " + " or ".join(bag.item_name(turn, item) for item in objective.targets)
    npcs = turn.catalogue.npcs or {}
    names = (npcs[target].name if target in npcs else str(target) for target in objective.targets)
    return f"{objective.kind} " + " or ".join(names)


def shares(turn: Turn, player: Player, quest: int, stage: int) -> dict[str, dict[int, int]]:
    """The items in the bag that count for each collect objective up to `stage`."""
    collecting = turn.index.collecting[quest]
    return allocate([objective for objective in collecting if objective.stage <= stage], player.items)


def measure(
    turn: Turn, player: Player, quest: Quest, run: QuestEntry, progress: dict[str, int]
) -> QuestEntry:
    """`run` with `progress`, which this fills in, and with the stage and state that follow."""
    stage, state = run.stage, READY
    collects = quest.id in turn.index.collecting
    counted = 0
    for objective in quest.objectives:
        if objective.stage > stage and state == READY:
            stage = objective.stage
        if collects and counted < objective.stage <= stage:
            counted = stage
            for key, share in shares(turn, player, quest.id, stage).items():
                progress[key] = sum(share.values())
        if progress.setdefault(objective.key, 0) < objective.count and not objective.optional:
            state = ACTIVE
    measured = run.copy()
    measured.state, measured.stage, measured.progress = state, stage, progress
    measured.scripted, measured.was_ready = False, run.was_ready or state == READY
    return measured


def update(turn: Turn, player: Player, quest: Quest, run: QuestEntry, progress: dict[str, int]) -> bool:
    """Store a run's progress. Returns whether OnReady is due."""
    measured = measure(turn, player, quest, run, progress)
    if measured.progress != run.progress or measured.fields() != run.fields():
        turn.put_quest(player, quest.id, run, measured)
    return measured.was_ready and not run.was_ready


def announce(turn: Turn, player: Player, quests: Iterable[int], despite_full_bag: bool = False) -> None:
    """Run OnReady for `quests`. One that cannot run now stays due for when the quest is next ready."""
    for quest in quests:
        run = player.running.get(quest)
        if run is None or not (quest in turn.hooks.quests or turn.hooks.for_every_quest):
            continue
        if run.state == READY and not despite_full_bag:
            quest_hooks.run(turn, player, quest, "OnReady")
        elif run.state != READY or not _announce_unless_full(turn, player, quest):
            turn.put_quest(player, quest, run, run.but(was_ready=False))


def _announce_unless_full(turn: Turn, player: Player, quest: int) -> bool:
    mark, queued = len(turn.log), len(turn.later)
    try:
        quest_hooks.run(turn, player, quest, "OnReady")
    except Refusal as refusal:
        if refusal.reason != "bag_full":
            raise
        turn.undo_step(f"OnReady of quest {quest}", player.id, refusal, mark, queued)
        return False
    return True


def follow_bag(turn: Turn, player: Player, items: Iterable[int]) -> list[int]:
    """Bring the runs that collect `items` up to date. Returns those whose OnReady is due."""
    affected = {
        quest
        for item in items
        if (collectors := turn.index.collectors.get(item))
        for quest in player.running
        if quest in collectors
    }
    return [
        quest
        for quest in sorted(affected)
        if update(turn, player, turn.quests[quest], run := player.running[quest], dict(run.progress))
    ]


def recount(turn: Turn, player: Player, items: Iterable[int]) -> None:
    announce(turn, player, follow_bag(turn, player, items))


def first_unmet(quest: Quest, run: QuestEntry) -> Objective | None:
    for objective in quest.objectives:
        if not objective.optional and run.progress.get(objective.key, 0) < objective.count:
            return objective
    return None


def still_needed(objective: Objective, run: QuestEntry) -> int:
    if objective.stage > run.stage:
        return 0
    return max(objective.count - run.progress.get(objective.key, 0), 0)
