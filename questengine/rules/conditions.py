"""Evaluating `requires`."""

import operator
from collections.abc import Callable
from typing import Any, Final

from questengine.content.conditions import (
    Active,
    And,
    Compare,
    Completions,
    Condition,
    Constant,
    Done,
    Has,
    Not,
    Operand,
    Var,
    walk,
)
from questengine.rules import bag, variables
from questengine.rules.turn import Turn
from questengine.rules.values import show
from questengine.state.model import NEVER_TAKEN, Value
from questengine.state.player import Player

ORDERINGS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def holds(turn: Turn, player: Player, condition: Condition) -> bool:
    if isinstance(condition, Compare):
        left, right = _value(turn, player, condition.left), _value(turn, player, condition.right)
        return compare(left, condition.operator, right)
    if isinstance(condition, Done):
        return player.quests.get(condition.quest, NEVER_TAKEN).completions > 0
    if isinstance(condition, Active):
        return condition.quest in player.running
    if isinstance(condition, Has):
        return player.items.get(condition.item, 0) >= condition.count
    if isinstance(condition, Not):
        return not holds(turn, player, condition.part)
    results = (holds(turn, player, part) for part in condition.parts)
    return all(results) if isinstance(condition, And) else any(results)


def compare(left: Value, relation: str, right: Value) -> bool:
    """As in Lua, values of two types are never equal. Nor is one of them less than the other."""
    alike = type(left) is type(right) or {type(left), type(right)} == {int, float}
    if relation in ORDERINGS:
        return alike and type(left) in (int, float, str) and ORDERINGS[relation](left, right)
    return (alike and left == right) == (relation == "==")


def facts(turn: Turn, player: Player, condition: Condition) -> str:
    """The player's actual values of everything that `condition` looks at."""
    found = []
    for node in walk(condition):
        if isinstance(node, Var | Completions):
            found.append(f"{node} is {show(_value(turn, player, node))}")
        elif isinstance(node, Done | Active):
            found.append(f"{node} is {show(holds(turn, player, node))}")
        elif isinstance(node, Has):
            found.append(f"the bag has {player.items.get(node.item, 0)} of {bag.item_name(turn, node.item)}")
    return ", ".join(dict.fromkeys(found))


def _value(turn: Turn, player: Player, operand: Operand) -> Value:
    if isinstance(operand, Constant):
        return operand.value
    if isinstance(operand, Var):
        return variables.get(turn, player, operand.name)
    return player.quests.get(operand.quest, NEVER_TAKEN).completions
