"""Faults that show only between cells, rows or tables."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from questengine.content.conditions import Active, Completions, Done, Has, walk
from questengine.content.rows import Row, Rows
from questengine.content.tables import INSTANCES, ITEMS, NPCS, OBJECTIVES, QUESTS, Table
from questengine.problems import Problem

NOUNS = {QUESTS.name: "quest", NPCS.name: "NPC", ITEMS.name: "item", INSTANCES.name: "instance"}
REFERRING_COLUMNS = {
    "givers": NPCS,
    "enders": NPCS,
    "after": QUESTS,
    "start_items": ITEMS,
    "reward_items": ITEMS,
    "reward_choices": ITEMS,
}
TARGETS_OF_KIND = {"talk": NPCS, "collect": ITEMS}


def cross_check(rows: Rows, is_scripted: Callable[[int], bool]) -> Iterator[Problem]:
    for table in (QUESTS, NPCS, ITEMS, INSTANCES):
        yield from duplicates(rows[table], ("id",), NOUNS[table.name] + " {}")
    yield from duplicates(rows[OBJECTIVES], ("quest", "key"), "objective {1} of quest {0}")
    yield from unknown_references(rows, is_scripted)
    for row in rows[QUESTS]:
        yield from quest_conflicts(row)
    for row in rows[OBJECTIVES]:
        yield from objective_conflicts(row)


def duplicates(rows: Iterable[Row], columns: tuple[str, ...], description: str) -> Iterator[Problem]:
    seen: dict[tuple[object, ...], Row] = {}
    for row in rows:
        identity = tuple(map(row.values.get, columns))
        if None not in identity and (first := seen.setdefault(identity, row)) is not row:
            message = f"{description.format(*identity)} is already defined at {first.source}"
            yield row.problem("duplicate", columns[-1], message, f"give one of them another {columns[-1]}")


def references(row: Row) -> Iterator[tuple[str, Table, Iterable[int]]]:
    """Each column that names rows of a table, with that table and the IDs."""
    for column, value in row.values.items():
        if column in REFERRING_COLUMNS:
            yield column, REFERRING_COLUMNS[column], value
        elif column == "quest":
            yield column, QUESTS, [value]
        elif column == "targets" and row.values.get("kind") in TARGETS_OF_KIND:
            yield column, TARGETS_OF_KIND[row.values["kind"]], value
        elif column == "requires" and value:
            nodes = list(walk(value))
            yield column, QUESTS, {n.quest: None for n in nodes if isinstance(n, (Done, Active, Completions))}
            yield column, ITEMS, {n.item: None for n in nodes if isinstance(n, Has)}


def unknown_references(rows: Rows, is_scripted: Callable[[int], bool]) -> Iterator[Problem]:
    known = {
        table.name: {row.values.get("id") for row in rows[table]}
        for table in (QUESTS, NPCS, ITEMS)
        if (table is QUESTS or table.name in rows.by_table) and table.name not in rows.unread_tables
    }
    for row in chain.from_iterable(rows.by_table.values()):
        for column, table, ids in references(row):
            for missing in ids if table.name in known else ():
                if missing not in known[table.name] and (table.name, missing) not in rows.unread_ids:
                    if table is QUESTS and column != "quest" and is_scripted(missing):
                        continue
                    noun = NOUNS[table.name]
                    advice = f"correct the ID, or add a row with id {missing} to {table.name}"
                    yield row.problem(
                        f"unknown-{noun.lower()}", column, f"there is no {noun} {missing}", advice
                    )


def quest_conflicts(row: Row) -> Iterator[Problem]:
    cell = row.values.get
    if cell("auto_submit") and cell("reward_choices"):
        message = "a quest that hands itself in cannot ask which of its reward_choices to pay"
        yield row.problem("conflict", "auto_submit", message, "turn it off, or use reward_items instead")
    if cell("cooldown") and cell("repeat") == "once":
        message = "a quest whose repeat is once never returns"
        yield row.problem("conflict", "cooldown", message, "set repeat to always, or remove the cooldown")
    for talk, reply in (("accept_talk", "accept_reply"), ("complete_talk", "complete_reply")):
        pages, replies = len(cell(talk, ())), len(cell(reply, ()))
        if replies > pages and talk not in row.faulty:
            message = f"there are more replies ({replies}) than pages in {talk} ({pages})"
            yield row.problem(
                "conflict", reply, message, "give each reply a page; write \\| for a bar in a reply"
            )


def objective_conflicts(row: Row) -> Iterator[Problem]:
    cell = row.values.get
    if cell("drop_from") and cell("kind", "collect") != "collect":
        message = f"a {cell('kind')} objective has no item to drop"
        yield row.problem("conflict", "drop_from", message, "make its kind collect, or empty this cell")
    # A column filled down with 0 or 100 is harmless.
    if 0 < cell("drop_chance", 0) < 100 and not cell("drop_from") and "drop_from" not in row.faulty:
        advice = "name the monsters in drop_from, or empty this cell"
        yield row.problem("conflict", "drop_chance", "nothing drops the item", advice)
