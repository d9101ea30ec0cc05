"""The `>= 10` at the end of an expectation."""

import operator
from collections.abc import Callable
from typing import Any, Final

from questengine.state.model import Value
from questengine.tools.scenarios.lines import Words, literal

ORDERS: Final[dict[str, Callable[[Any, Any], bool]]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
SIGNS: Final = ("=", "==", "!=", "~=", *ORDERS)


def comparison(words: Words) -> Callable[[Value], bool]:
    """Take a value, and any sign before it, from the end."""
    wanted = words.last("the value").value()
    sign = words.last("the sign").text if words.left[1:] and words.left[-1].keyword in SIGNS else "="
    if sign in ORDERS and type(wanted) not in (int, float):
        raise words.wrong(f"{sign} compares numbers, and {literal(wanted)} is not one")

    def holds(value: Value) -> bool:
        value = 0 if value is None and wanted is not None else value  # an unset variable reads as 0
        if sign in ORDERS:
            return type(value) in (int, float) and ORDERS[sign](value, wanted)
        return same(value, wanted) == (sign in ("=", "=="))

    return holds


def same(one: Value, other: Value) -> bool:
    """As in Lua, true is not 1. Keys compare as text, which is all that a line can write."""
    if isinstance(one, dict) and isinstance(other, dict):
        one, other = (
            sorted(([str(key), item] for key, item in each.items()), key=str) for each in (one, other)
        )
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)
