"""One entry of a player's quest log."""

from collections.abc import Mapping
from typing import Any


class QuestEntry:
    """The latest run of one quest, and what outlasts it. Once stored it is replaced, never changed.

    It is not a Struct, since compiled code reads the fields of a compiled class several times faster.
    """

    def __init__(
        self,
        state: str,
        completions: int,
        scripted: bool,
        current: bool,
        item: int,
        returns_at: float,
        progress: Mapping[str, int],
        stage: int,
        was_ready: bool,
        given: Mapping[int, int],
        withheld: Mapping[int, int],
    ) -> None:
        self.state = state
        self.completions = completions
        self.scripted = scripted  # taken with no table row, so it does not lie dormant without one
        self.current = current  # the current mission
        self.item = item  # the item slot
        self.returns_at = returns_at
        self.progress = progress
        self.stage = stage
        self.was_ready = was_ready
        self.given = given  # the start items that this run gave
        self.withheld = withheld  # start items that earlier runs could not take back

    def fields(self) -> tuple[Any, ...]:
        return (
            self.state,
            self.completions,
            self.scripted,
            self.current,
            self.item,
            self.returns_at,
            self.progress,
            self.stage,
            self.was_ready,
            self.given,
            self.withheld,
        )

    def copy(self) -> "QuestEntry":
        twin = QuestEntry.__new__(QuestEntry)
        twin.state = self.state
        twin.completions = self.completions
        twin.scripted = self.scripted
        twin.current = self.current
        twin.item = self.item
        twin.returns_at = self.returns_at
        twin.progress = self.progress
        twin.stage = self.stage
        twin.was_ready = self.was_ready
        twin.given = self.given
        twin.withheld = self.withheld
        return twin

    def but(self, **changes: Any) -> "QuestEntry":
        changed = self.copy()
        for name, value in changes.items():
            setattr(changed, name, value)
        return changed
