"""The outbox: what the game itself must do, kept until the game says that it has."""

from questengine.rules import values
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.changes import EFFECT
from questengine.state.model import Effect, Value


def emit(turn: Turn, player_id: int, name: str, *args: Value) -> None:
    """Put an effect in the outbox, in the same commit as the interaction. `player_id` may be 0."""
    if turn.count("outbox") > turn.limits.outbox:
        detail = f"the outbox holds {turn.limits.outbox:,} effects that the game has not acknowledged"
        raise Refusal("outbox_full", detail)
    effect = Effect(
        turn.count("effect"),
        values.whole(player_id, "an effect's player", 0),
        values.name(name, "an effect's name"),
        values.arguments(args),
    )
    turn.put_new_shared(EFFECT, effect.id, effect)


def acknowledge(turn: Turn, ids: list[int]) -> None:
    held = [effect for effect in dict.fromkeys(ids) if turn.get_shared(EFFECT, effect)]
    # However long the outbox has grown, the game can empty it at once.
    turn.allow(len(held) + 1)
    for effect in held:
        turn.put_shared(EFFECT, effect, None)
    if held:
        turn.count("outbox", -len(held))
