"""The quest log. A quest with no table row is a scripted quest: repeatable, with no objectives or rewards."""

from questengine.rules import accept, availability, endings, objectives, reports, timers
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.script.kinds import Amount, IdOr0, ItemOr0, Name, ObjectiveKey, QuestId
from questengine.script.registry import Registry
from questengine.state.entry import QuestEntry
from questengine.state.model import FAILED, NEVER_TAKEN
from questengine.state.player import Player

registry = Registry()


@registry.function("Lua_Mession_CanAccept")
def can_accept(turn: Turn, player: Player, quest: QuestId) -> bool:
    """Whether `Lua_Mession_Accept` would accept the quest now."""
    last = player.quests.get(quest, NEVER_TAKEN)
    return availability.obstacle(turn, player, quest, turn.quests.get(quest), last) is None


@registry.function("Lua_Mession_Accept")
def accept_quest(turn: Turn, player: Player, quest: QuestId) -> bool:
    """Accept the quest, or refuse the whole interaction. It does not become the current mission."""
    accept.accept(turn, player, quest)
    return True


@registry.function("Lua_Mession_CanSubmit")
def can_submit(turn: Turn, player: Player, quest: QuestId) -> bool:
    """Whether the quest is ready to hand in. Its rewards may still not fit in the bag."""
    return endings.obstacle(turn, player, quest) is None


@registry.function("Lua_Mession_Submit")
def submit(turn: Turn, player: Player, quest: QuestId, choice: ItemOr0 = 0) -> bool:
    """Hand the quest in, or refuse the whole interaction. `choice` is an item of its `reward_choices`."""
    endings.submit(turn, player, quest, choice)
    return True


@registry.function("Lua_Mession_Abandon")
def abandon(turn: Turn, player: Player, quest: QuestId) -> bool:
    """Give the quest up, or refuse the whole interaction if it is not active or cannot be abandoned."""
    endings.abandon(turn, player, quest)
    return True


@registry.function("Lua_Mession_Fail")
def fail(turn: Turn, player: Player, quest: QuestId) -> bool:
    """Fail the quest, or refuse the whole interaction if it is not active."""
    endings.fail(turn, player, quest)
    return True


@registry.function("Lua_Mession_GetState")
def get_state(turn: Turn, player: Player, quest: QuestId) -> str:
    """One of "none" (never taken), "active", "ready", "done" and "failed" (which includes abandoned)."""
    return _standing(turn, player, quest).state


@registry.function("Lua_Mession_GetProgress")
def get_progress(turn: Turn, player: Player, quest: QuestId, key: ObjectiveKey) -> int:
    """How far the objective has come in the player's latest run of the quest."""
    keys = [objective.key for objective in availability.row(turn, quest).objectives]
    if key not in keys:
        raise Misuse(
            "bad_argument", f"quest {quest} has no objective {key!r}; it has {', '.join(keys) or 'none'}"
        )
    return _standing(turn, player, quest).progress.get(key, 0)


@registry.function("Lua_Mession_Report")
def report(turn: Turn, player: Player, kind: Name, target: IdOr0, count: Amount = 1) -> None:
    """Say that something happened. Objectives move at once; drops and triggers follow the interaction."""
    # Drops and triggers are changes too, though they are made after the script has returned.
    if turn.read_only or len(turn.later) >= turn.limits.changes:
        raise turn.log_is_full()
    reports.report(turn, (player,), kind.lower(), target, count)


def _standing(turn: Turn, player: Player, quest: int) -> QuestEntry:
    """A script may reach a player whose runs have not been settled since an edit or a deadline."""
    run = player.running.get(quest)
    if run is None or not player.due or quest not in turn.quests:
        return player.quests.get(quest, NEVER_TAKEN)
    if 0 < timers.deadline(player, quest) <= turn.now():
        return run.but(state=FAILED)
    return objectives.measure(turn, player, turn.quests[quest], run, dict(run.progress))
