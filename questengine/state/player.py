"""A player in memory."""

from typing import Any

from questengine.state.changes import ITEM, QUEST, VAR
from questengine.state.entry import QuestEntry
from questengine.state.model import Menu, Timer, Value


class Player:
    def __init__(self, player_id: int, name: str, birth: int) -> None:
        self.id = player_id
        self.name = name
        self.birth = birth  # tells apart players who held one ID at different times
        self.desc = ""
        self.serial = 0  # the last number given to a menu or a timer
        self.instance = 0
        self.menu: Menu | None = None
        self.quests: dict[int, QuestEntry] = {}
        self.items: dict[int, int] = {}
        self.vars: dict[str, Value] = {}
        self.timers: dict[int, Timer] = {}

        # Worked out from the above and the content, and never stored.
        self.running: dict[int, QuestEntry] = {}  # active and ready runs, without the dormant ones
        self.mission = 0
        self.due = 0.0  # the runs need no settling before this time; 0 for never
        self.waiting: frozenset[int] | None = None  # the automatic quests worth trying; None until known

    def holding(self, kind: int) -> dict[Any, Any]:
        """The quests, items, variables or timers, by their kind of change."""
        if kind == QUEST:
            return self.quests
        return self.items if kind == ITEM else self.vars if kind == VAR else self.timers
