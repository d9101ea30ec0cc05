"""A tick that nobody waits for. What its reply would say goes to the outbox, in the same commit."""

from collections import defaultdict
from typing import Any, Final

import msgspec

from questengine.engine.commands import Tick
from questengine.engine.replies import Reply
from questengine.rules import settling
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.changes import COUNTER, EFFECT
from questengine.state.model import Effect

NAME: Final = "TickResult"


class RelayedTick(Tick, frozen=True):
    """A Tick that leaves one TickResult effect for each player to whom something happened."""


def tick(turn: Turn, command: RelayedTick) -> None:
    # Timers wait for room, since their results could not be refused once they had run.
    if (turn.get_shared(COUNTER, "outbox") or 0) >= turn.limits.outbox:
        raise Refusal(
            "outbox_full", "timers are waiting until the game acknowledges the effects in the outbox"
        )
    settling.tick(turn)


def forward(turn: Turn, command: RelayedTick) -> None:
    """Call it last, so that it sees the automatic steps too."""
    outcome = Reply(command, turn.log, turn.start, len(turn.log)).outcome
    results: defaultdict[int, dict[str, Any]] = defaultdict(
        lambda: {"messages": [], "menu": None, "changes": [], "failures": []}
    )
    # That a timer has fired, or restarted itself, is no news by itself.
    for change in outcome.changes:
        if change.kind != "timer":
            results[change.player]["changes"].append(change)
    for message in outcome.messages:
        results[message.player]["messages"].append(message)
    for failure in outcome.failures:
        results[failure.player]["failures"].append(failure)
    for player, options in outcome.menus.items():
        results[player]["menu"] = options
    if not results:
        return
    turn.allow(len(results) + 2)
    turn.count("outbox", len(results))
    first = turn.count("effect", len(results)) - len(results) + 1
    for number, (player, result) in enumerate(sorted(results.items()), first):
        turn.put_new_shared(EFFECT, number, Effect(number, player, NAME, [msgspec.to_builtins(result)]))
