"""Running the `Quest_*` hooks."""

from questengine.rules.turn import Turn
from questengine.state.player import Player


def run(turn: Turn, player: Player, quest: int, hook: str) -> None:
    for handler in turn.hooks.of_quest(quest, hook):
        outer, turn.run = turn.run, (player.id, quest)
        try:
            turn.scripts.call_with(handler, player.id, (player.id, quest))
        finally:
            turn.run = outer


def veto(turn: Turn, player: Player, quest: int) -> str | None:
    """Why a CanAccept hook forbids the quest, or None."""
    for handler in turn.hooks.of_quest(quest, "CanAccept"):
        outer = turn.log_limit, turn.read_only
        turn.log_limit, turn.read_only = 0, True
        try:
            answer = turn.scripts.ask(handler, player.id, (player.id, quest))
        finally:
            turn.log_limit, turn.read_only = outer
        if answer and answer[0] is False:
            return str(answer[1]) if answer[1:] and answer[1] is not None else "a script forbids it"
    return None
