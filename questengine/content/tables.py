"""The six tables: their columns, and how each column's cells are read."""

import re
from collections.abc import Callable, Mapping
from difflib import get_close_matches
from functools import lru_cache, partial
from unicodedata import normalize

from msgspec import Struct

from questengine.content import cells, numbers
from questengine.content.requires import requires
from questengine.problems import did_you_mean


class Table(Struct, frozen=True):
    name: str
    required: tuple[str, ...]
    columns: Mapping[str, Callable[[object], object]]

    @property
    def id_column(self) -> str:
        """The required column that holds a number in every row."""
        return next(column for column in self.required if self.columns[column] is numbers.positive)


QUESTS = Table(
    "quests",
    ("id", "name"),
    {
        "id": numbers.positive,
        "name": cells.text,
        "description": cells.text,
        "givers": numbers.ids,
        "enders": numbers.ids,
        "after": numbers.ids,
        "requires": requires,
        "group": cells.group,
        "repeat": partial(cells.one_of, ("once", "always", "daily", "weekly")),
        "cooldown": numbers.duration,
        "time_limit": numbers.duration,
        "fail_on": numbers.reports,
        "auto_accept": cells.boolean,
        "auto_submit": cells.boolean,
        "can_abandon": cells.boolean,
        "start_items": numbers.items,
        "reward_items": numbers.items,
        "reward_choices": numbers.choices,
        "reward_vars": numbers.variables,
        "accept_talk": cells.pages,
        "accept_reply": cells.replies,
        "complete_talk": cells.pages,
        "complete_reply": cells.replies,
    },
)
OBJECTIVES = Table(
    "objectives",
    ("quest", "key", "kind", "targets"),
    {
        "quest": numbers.positive,
        "key": cells.label,
        "kind": cells.kind,
        "targets": numbers.ids,
        "count": numbers.positive,
        "stage": numbers.positive,
        "optional": cells.boolean,
        "text": cells.text,
        "drop_from": numbers.ids,
        "drop_chance": numbers.percent,
    },
)
NPCS = Table(
    "npcs",
    ("id", "name"),
    {"id": numbers.positive, "name": cells.text, "map": numbers.positive_or_none, "talk": cells.pages},
)
ITEMS = Table(
    "items", ("id", "name"), {"id": numbers.positive, "name": cells.text, "quest_item": cells.boolean}
)
TRIGGERS = Table(
    "triggers",
    ("kind", "event"),
    {"kind": cells.kind, "event": numbers.positive, "targets": numbers.ids, "requires": requires},
)
INSTANCES = Table(
    "instances",
    ("id", "name"),
    {
        "id": numbers.positive,
        "name": cells.text,
        "map": numbers.positive_or_none,
        "max_players": numbers.positive_or_none,
        "time_limit": numbers.duration,
    },
)
TABLES = {table.name: table for table in (QUESTS, OBJECTIVES, NPCS, ITEMS, TRIGGERS, INSTANCES)}
SPACING = re.compile(r"[\s_\-\u200b\ufeff]+")
COLUMNS = {SPACING.sub("", column): column for table in TABLES.values() for column in table.columns}


def column_named(table: Table, heading: object) -> str | None:
    """The column that a heading means, whatever its case and spacing."""
    column = COLUMNS.get(SPACING.sub("", normalize("NFKC", str(heading))).lower())
    return column if column in table.columns else None


def first_word(name: str) -> str:
    return re.split(r"[^a-z]", name.strip().lower(), maxsplit=1)[0]


def table_named(name: str) -> Table | None:
    """The table that a file or sheet holds: `quests`, `Quests` and `quests_north` all hold quests."""
    return TABLES.get(first_word(name))


def resembles_table(name: str) -> bool:
    return bool(get_close_matches(first_word(name), TABLES, cutoff=0.75))


def suggest_table(name: str) -> str:
    return did_you_mean(first_word(name), TABLES) or f"name it after one of {', '.join(TABLES)}."


@lru_cache(maxsize=256)  # TOML repeats a misspelt key in every row.
def nearest_column(table: str, heading: str) -> str | None:
    return next(iter(get_close_matches(heading.lower(), TABLES[table].columns, n=1)), None)


def suggest_column(table: Table, heading: str) -> str:
    if table is QUESTS and heading.lower() == OBJECTIVES.name:
        return "objectives are a table of their own, whose quest column names the quest"
    if nearest := nearest_column(table.name, heading):
        return f"did you mean {nearest}?"
    return f"start its name with # to make it a comment; the columns are {', '.join(table.columns)}"
