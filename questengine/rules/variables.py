"""Variables of players and of the world. One that was never set reads as 0."""

import math
from collections.abc import Mapping

from questengine.rules import effects
from questengine.rules.refusal import Misuse, Refusal
from questengine.rules.turn import Turn
from questengine.rules.values import LARGEST, SMALLEST, show, tidy
from questengine.state.changes import WORLD_VAR
from questengine.state.model import Value
from questengine.state.player import Player


def get(turn: Turn, player: Player, name: str) -> Value:
    value = player.vars.get(name)
    return turn.settings.vars.get(name, 0) if value is None else value


def mirror(turn: Turn, player: Player, name: str, value: Value) -> bool:
    """Take a value from the game. Returns whether it was news."""
    if turn.read_only:  # even with the same value, or the mistake would show only now and then
        raise turn.log_is_full()
    old = player.vars.get(name)
    if type(old) is type(value) and old == value and not isinstance(value, list | dict):
        return False
    if old is None:
        check_room(turn, player.vars)
    turn.put_var(player, name, value)
    return True


def assign(turn: Turn, player: Player, name: str, value: Value) -> None:
    if mirror(turn, player, name, value) and _owned_by_game(turn, name):
        effects.emit(turn, player.id, "SetVar", name, get(turn, player, name))


def add(turn: Turn, player: Player, name: str, amount: float) -> float:
    total = sum_of(name, get(turn, player, name), amount)
    # The game is told the difference, which stays right if its own copy has moved on.
    if mirror(turn, player, name, total) and amount and _owned_by_game(turn, name):
        effects.emit(turn, player.id, "AddVar", name, amount)
    return total


def spend(turn: Turn, player: Player, name: str, amount: float) -> float:
    if amount < 0:
        raise Misuse("bad_argument", f"cannot spend a negative amount ({amount})")
    held = get(turn, player, name)
    if sum_of(name, held, 0) < amount:
        raise Refusal("not_enough", f"this needs {amount} {name}, and the player has {held}")
    return add(turn, player, name, -amount)


def get_world(turn: Turn, name: str) -> Value:
    value = turn.get_shared(WORLD_VAR, name)
    return 0 if value is None else value


def assign_world(turn: Turn, name: str, value: Value) -> None:
    turn.put_shared(WORLD_VAR, name, value)


def sum_of(name: str, value: Value, amount: float) -> float:
    if type(value) is not int and type(value) is not float:
        raise Misuse("bad_argument", f"the variable {name} holds {show(value)}, not a number")
    total: float = value + amount
    if not (SMALLEST <= total <= LARGEST if type(total) is int else math.isfinite(total)):
        raise Refusal("overflow", f"the variable {name} would not fit in 64 bits")
    return tidy(total) if type(total) is float else total


def check_room(turn: Turn, variables: Mapping[str, Value]) -> None:
    if len(variables) >= turn.limits.variables:
        raise Misuse("limit", f"there are already {turn.limits.variables:,} variables ([limits] variables)")


def _owned_by_game(turn: Turn, name: str) -> bool:
    return turn.settings.bag == "host" and name in turn.settings.vars
