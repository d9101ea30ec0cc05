"""What lies outside the tables: whatever the game or a script may do."""

from collections.abc import Callable

from msgspec import Struct


def _nothing(_: object) -> bool:
    return False


class Freedoms(Struct, frozen=True):
    """What scripts may do. Each must answer True unless it can be ruled out."""

    gives_item: Callable[[int], bool] = _nothing
    sets_variable: Callable[[str], bool] = _nothing
    runs_quest: Callable[[int], bool] = _nothing  # asked of a quest with no row
    fails_quest: Callable[[int], bool] = _nothing
