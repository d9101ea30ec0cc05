"""State as rows, and rows as state."""

from collections.abc import Callable
from typing import Any, Final, NamedTuple, TypeAlias

import msgspec
from msgspec.structs import replace
from sqlalchemy import Table

from questengine.state import changes
from questengine.state.entry import QuestEntry
from questengine.state.model import (
    ACTIVE,
    DONE,
    FAILED,
    NOTHING,
    READY,
    Effect,
    InstanceRun,
    Menu,
    Request,
    Timer,
    Value,
)
from questengine.state.packing import packed, unpacked
from questengine.state.player import Player
from questengine.store import schema
from questengine.store.schema import Details

Row: TypeAlias = tuple[Any, ...]
TableWrites: TypeAlias = tuple[Table, list[Row], list[Row]]  # the keys to delete, and the rows to write

STATES: Final = {state: state for state in (ACTIVE, READY, DONE, FAILED)}  # one string each, not one a row

_encode = msgspec.json.Encoder().encode
_progress = msgspec.json.Decoder(dict[str, int]).decode
_details = msgspec.json.Decoder(Details).decode
_menu = msgspec.json.Decoder(Menu).decode


def dump(value: Value) -> str:
    return str(value) if type(value) is int else _encode(packed(value)).decode()


def load(text: str) -> Value:
    return unpacked(msgspec.json.decode(text))


def _with_args(menu: Menu, change: Callable[[Value], Value]) -> Menu:
    options = (
        replace(option, args=tuple(change(option.args))) if option.args else option for option in menu.options
    )
    return replace(menu, options=tuple(options))


def player_row(player: Player) -> Row:
    menu = _encode(_with_args(player.menu, packed)).decode() if player.menu else ""
    return player.id, player.name, player.desc, player.birth, player.serial, player.instance, menu


def read_player(
    player_id: int, name: str, desc: str, birth: int, serial: int, instance: int, menu: str
) -> Player:
    player = Player(player_id, name, birth)
    player.desc, player.serial, player.instance = desc, serial, instance
    if menu:
        player.menu = _with_args(_menu(menu), unpacked)
    return player


def _quest_row(player: int, quest: int, entry: QuestEntry) -> Row:
    details = "{}"
    if entry.returns_at or entry.stage != 1 or entry.was_ready or entry.given or entry.withheld:
        given, withheld = entry.given or None, entry.withheld or None
        details = _encode(Details(entry.returns_at, entry.stage, entry.was_ready, given, withheld)).decode()
    # The driver binds an int several times faster than a bool.
    return (
        player,
        quest,
        entry.state,
        entry.completions,
        1 if entry.scripted else 0,
        1 if entry.current else 0,
        entry.item,
        _encode(entry.progress).decode() if entry.progress else "{}",
        details,
    )


def _read_quest(row: Row) -> QuestEntry:
    _, _, state, completions, scripted, current, item, progress, stored = row
    details = _details(stored)
    return QuestEntry(
        STATES[state],
        completions,
        scripted == 1,
        current == 1,
        item,
        details.returns_at,
        NOTHING if progress == "{}" else _progress(progress),
        details.stage,
        details.was_ready,
        details.given or NOTHING,
        details.withheld or NOTHING,
    )


class Holding(NamedTuple):
    """A table of something that players have many of, keyed by player and one more column."""

    table: Table
    row: Callable[[int, Any, Any], Row]
    read: Callable[[Row], Any]


class Shared(NamedTuple):
    table: Table
    row: Callable[[Any, Any], Row]
    read: Callable[[Row], Any]


HOLDINGS: Final = {
    changes.QUEST: Holding(schema.quests, _quest_row, _read_quest),
    changes.ITEM: Holding(schema.items, lambda *row: row, lambda row: row[2]),
    changes.VAR: Holding(
        schema.variables,
        lambda player, name, value: (player, name, dump(value)),
        lambda row: load(row[2]),
    ),
    changes.TIMER: Holding(
        schema.timers,
        lambda player, handle, timer: (player, handle, timer.due, timer.event, dump(timer.args), timer.quest),
        lambda row: Timer(row[2], row[3], tuple(load(row[4])), row[5]),
    ),
}

SHARED: Final = {
    changes.WORLD_VAR: Shared(
        schema.world_variables, lambda name, value: (name, dump(value)), lambda row: load(row[1])
    ),
    changes.INSTANCE: Shared(
        schema.instances,
        lambda run, held: (run, held.instance, held.closes_at, dump(held.players), dump(held.vars)),
        lambda row: InstanceRun(row[1], row[2], tuple(load(row[3])), load(row[4])),
    ),
    changes.EFFECT: Shared(
        schema.outbox,
        lambda key, effect: (key, effect.player, effect.name, dump(effect.args)),
        lambda row: Effect(row[0], row[1], row[2], load(row[3])),
    ),
    changes.COUNTER: Shared(schema.counters, lambda *row: row, lambda row: row[1]),
    changes.REQUEST: Shared(
        schema.requests,
        lambda key, request: (key, request.fingerprint, request.reply, request.expires_at),
        lambda row: Request(bytes(row[1]), bytes(row[2]), row[3]),
    ),
}
