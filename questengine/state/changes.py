"""The change record. One list of these undoes a step, fills its reply and tells the store what to write."""

from collections.abc import Sequence
from typing import Any, Final, TypeAlias

# The player (0 for shared state), the kind, the key, the old value and the new one. None is absent.
Record: TypeAlias = tuple[int, int, Any, Any, Any]
RECORD_SIZE: Final = 5

# A player's state.
PLAYER: Final = 0
FIELD: Final = 1
QUEST: Final = 2
ITEM: Final = 3
VAR: Final = 4
TIMER: Final = 5

# Shared state.
WORLD_VAR: Final = 6
INSTANCE: Final = 7
EFFECT: Final = 8
COUNTER: Final = 9
REQUEST: Final = 10

# Never stored.
HINT: Final = 11  # a worked-out field of a player
MESSAGE: Final = 12  # the key is its kind; then the text, and a Filling
FAILURE: Final = 13  # the key names a step that was undone; then the reason and the detail


def records(log: Sequence[Any]) -> list[Record]:
    """A log holds its records field after field, since making and collecting tuples is slow."""
    fields = iter(log)
    return list(zip(fields, fields, fields, fields, fields, strict=True))
