"""Counting, in the database, the players who depend on content that is gone."""

from collections.abc import Collection, Mapping
from typing import Final, Literal, NamedTuple

import msgspec
from sqlalchemy import text

from questengine.errors import StoreError
from questengine.store import schema, versions
from questengine.store.copying import explained
from questengine.store.database import Database

# Each cause is a word and what it names, as in "objective 7 wolves". `known` lists the causes that exist.
QUERY: Final = """
    WITH known AS ({known}),
    runs AS (
        SELECT player, quest, progress, scripted, ('quest ' || quest) IN {is_known} AS has_row
        FROM quests WHERE state IN ('active', 'ready')
    ),
    lost_runs AS (
        SELECT player, quest, 'quest ' || quest AS cause FROM runs WHERE scripted = 0 AND NOT has_row
    ),
    needs (kind, player, cause) AS (
        SELECT 'objective', player, 'objective ' || quest || ' ' || step.key
        FROM runs, {progress} AS step WHERE has_row
        UNION ALL
        SELECT 'timer', player, 'event ' || event FROM timers WHERE event <> 0
        UNION ALL
        SELECT 'menu', players.id, CASE WHEN {function} <> '' THEN 'function ' || {function}
            ELSE {action} || ' ' || {quest} || ' ' || {npc} || ' ' || {choice} END
        FROM players, {options} AS picked WHERE menu <> ''
    ),
    lost (kind, player, cause) AS (
        SELECT kind, player, cause FROM needs WHERE cause NOT IN {is_known}
        UNION ALL
        SELECT 'quest', player, cause FROM lost_runs
        UNION ALL
        SELECT 'timer', player, cause FROM lost_runs JOIN timers USING (player, quest)
    )
    SELECT kind, cause, count(DISTINCT player), min(player) FROM lost GROUP BY kind, cause
    UNION ALL SELECT kind, '', count(DISTINCT player), 0 FROM lost GROUP BY kind
    UNION ALL SELECT 'any', '', count(DISTINCT player), 0 FROM lost
    UNION ALL SELECT 'all', '', count(*), 0 FROM players
"""
OPTION_FIELDS: Final = ("function", "action", "quest", "choice")
SPELLINGS: Final = {
    "sqlite": {
        "known": "SELECT value FROM json_each(:known)",
        "progress": "json_each(progress)",
        "options": "json_each(nullif(menu, ''), '$.options')",
        "npc": "json_extract(menu, '$.npc')",
        **{field: f"json_extract(picked.value, '$.{field}')" for field in OPTION_FIELDS},
    },
    "postgresql": {
        "known": "SELECT value FROM json_array_elements_text(CAST(:known AS json))",
        "progress": "json_each(CAST(progress AS json))",
        "options": "jsonb_array_elements(CAST(nullif(menu, '') AS jsonb) -> 'options')",
        "npc": "(CAST(menu AS json) ->> 'npc')",
        **{field: f"(picked.value ->> '{field}')" for field in OPTION_FIELDS},
    },
}


class Loss(NamedTuple):
    kind: Literal["quest", "objective", "timer", "menu"]
    cause: str
    players: int
    example: int  # the ID of one of them


class Census(NamedTuple):
    losses: list[Loss]
    players: Mapping[str, int]  # by kind of loss; "any" counts those with any, and "all" everyone


def take(database: Database, known: Collection[str]) -> Census:
    """Only reads, so a database of an older format is refused rather than migrated."""
    with explained(database), database.reading():
        version = versions.game_version(database)
        if version != schema.VERSION:
            raise StoreError(
                f"the database {database.name} has the older format {version}, and a check never migrates; "
                "make a copy with `db backup`, open that with any other command, and check against it"
            )
        connection = database.connection
        query = QUERY.format(is_known="(SELECT value FROM known)", **SPELLINGS[connection.dialect.name])
        rows = connection.execute(text(query), {"known": msgspec.json.encode(list(known)).decode()}).all()
    losses = sorted((Loss(*row) for row in rows if row[1]), key=lambda loss: (-loss.players, loss))
    return Census(losses, {kind: players for kind, cause, players, _ in rows if not cause})
