"""A world's tables, validated and frozen."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Literal, TypeVar

from msgspec import Struct

from questengine.content.conditions import Condition
from questengine.content.settings import Settings

Row = TypeVar("Row")
Key = TypeVar("Key")


class Source(Struct, frozen=True):
    file: str = ""
    line: int = 0
    sheet: str = ""  # in a workbook

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" + (f" (sheet {self.sheet})" if self.sheet else "")


class Objective(Struct, frozen=True):
    quest: int
    key: str
    kind: str
    targets: tuple[int, ...]
    count: int = 1
    stage: int = 1
    optional: bool = False
    text: str = ""
    drop_from: tuple[int, ...] = ()
    drop_chance: float = 100
    source: Source = Source()


class Quest(Struct, frozen=True):
    id: int
    name: str
    description: str = ""
    givers: tuple[int, ...] = ()
    enders: tuple[int, ...] = ()  # the givers, where the cell is empty
    after: tuple[int, ...] = ()
    requires: Condition | None = None
    group: str = ""
    repeat: Literal["once", "always", "daily", "weekly"] = "once"
    cooldown: int = 0  # seconds, like every duration
    time_limit: int = 0
    fail_on: tuple[tuple[str, int], ...] = ()  # a kind and a target; target 0 is any
    auto_accept: bool = False
    auto_submit: bool = False
    can_abandon: bool = True
    start_items: Mapping[int, int] = {}
    reward_items: Mapping[int, int] = {}
    reward_choices: Mapping[int, int] = {}
    reward_vars: Mapping[str, int | float] = {}
    accept_talk: tuple[str, ...] = ()
    accept_reply: tuple[str, ...] = ()
    complete_talk: tuple[str, ...] = ()
    complete_reply: tuple[str, ...] = ()
    objectives: tuple[Objective, ...] = ()  # by stage, then in row order
    source: Source = Source()


class Npc(Struct, frozen=True):
    id: int
    name: str
    map: int = 0
    talk: tuple[str, ...] = ()  # one is picked at random
    source: Source = Source()


class Item(Struct, frozen=True):
    id: int
    name: str
    quest_item: bool = False
    source: Source = Source()


class Trigger(Struct, frozen=True):
    kind: str
    event: int
    targets: tuple[int, ...] = ()  # none is any
    requires: Condition | None = None
    source: Source = Source()


class Instance(Struct, frozen=True):
    id: int
    name: str
    map: int = 0
    max_players: int = 0  # 0 is no limit
    time_limit: int = 0
    source: Source = Source()


class Catalogue(Struct, frozen=True, dict=True):
    settings: Settings = Settings()
    quests: Mapping[int, Quest] = {}
    npcs: Mapping[int, Npc] | None = None  # None without the table: then any ID goes
    items: Mapping[int, Item] | None = None
    triggers: tuple[Trigger, ...] = ()
    instances: Mapping[int, Instance] = {}

    @cached_property
    def given_by(self) -> Mapping[int, list[Quest]]:
        return index(self.quests.values(), lambda quest: quest.givers)

    @cached_property
    def ended_by(self) -> Mapping[int, list[Quest]]:
        return index(self.quests.values(), lambda quest: quest.enders)

    @cached_property
    def groups(self) -> Mapping[str, list[Quest]]:
        return index(self.quests.values(), lambda quest: [quest.group] if quest.group else [])


def index(rows: Iterable[Row], keys: Callable[[Row], Iterable[Key]]) -> dict[Key, list[Row]]:
    """The rows under each of their keys, in row order."""
    found = defaultdict(list)
    for row in rows:
        for key in keys(row):
            found[key].append(row)
    return dict(found)
