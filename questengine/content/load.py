"""From a world's folder to its catalogue."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from questengine.content.catalogue import Catalogue, Instance, Item, Npc, Objective, Quest, Trigger, index
from questengine.content.checks import cross_check
from questengine.content.folder import read_folder
from questengine.content.rows import Row, Rows
from questengine.content.settings import Settings
from questengine.content.settings_file import read_settings
from questengine.content.tables import INSTANCES, ITEMS, NPCS, OBJECTIVES, QUESTS, TRIGGERS
from questengine.problems import ContentError

Record = TypeVar("Record")


def load_catalogue(world: Path, is_scripted: Callable[[int], bool] = lambda _: False) -> Catalogue:
    """Read questengine.toml and data/, or raise ContentError with every problem in them.

    `is_scripted` says which quests with no row may still be prerequisites.
    """
    settings, problems = read_settings(world)
    rows = read_folder(world, settings.encoding.tables)
    problems += sorted(
        [*rows.problems, *cross_check(rows, is_scripted)], key=lambda p: (p.file, p.line, p.column)
    )
    if problems:
        raise ContentError(problems)
    return build(settings, rows)


def build(settings: Settings, rows: Rows) -> Catalogue:
    objectives = [Objective(**row.values, source=row.source) for row in rows[OBJECTIVES]]
    objectives.sort(key=lambda objective: objective.stage)
    by_quest = index(objectives, lambda objective: [objective.quest])
    for row in rows[QUESTS]:
        quest = row.values
        quest["objectives"] = tuple(by_quest.get(quest["id"], ()))
        quest["enders"] = quest.get("enders") or quest.get("givers", ())
        if quest.get("cooldown"):
            quest.setdefault("repeat", "always")
    return Catalogue(
        settings=settings,
        quests=by_id(Quest, rows[QUESTS]),
        npcs=by_id(Npc, rows[NPCS]) if NPCS.name in rows.by_table else None,
        items=by_id(Item, rows[ITEMS]) if ITEMS.name in rows.by_table else None,
        triggers=tuple(Trigger(**row.values, source=row.source) for row in rows[TRIGGERS]),
        instances=by_id(Instance, rows[INSTANCES]),
    )


def by_id(record: Callable[..., Record], rows: Iterable[Row]) -> dict[int, Record]:
    return {row.values["id"]: record(**row.values, source=row.source) for row in rows}
