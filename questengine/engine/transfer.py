"""One player as a JSON document, to move to another database."""

import sys
from typing import Final, Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from questengine.engine.commands import Command
from questengine.rules import players, settling, values
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.state.entry import QuestEntry
from questengine.state.model import NEVER_TAKEN, Timer, Value
from questengine.state.packing import packed, unpacked
from questengine.state.player import Player

FORMAT: Final = 1


class Entry(Struct, forbid_unknown_fields=True):
    """A QuestEntry's fields, in their order."""

    state: Literal["active", "ready", "done", "failed"]
    completions: int
    scripted: bool
    current: bool
    item: int
    returns_at: float
    progress: dict[str, int]
    stage: int
    was_ready: bool
    given: dict[int, int]
    withheld: dict[int, int]


class Document(Struct, forbid_unknown_fields=True):
    """An open menu and a place in an instance belong to the old server, and stay behind."""

    format: int
    id: int
    name: str
    desc: str
    serial: int
    quests: dict[int, Entry]
    items: dict[int, int]
    vars: dict[str, Value]
    timers: dict[int, Timer]


class ImportPlayer(Command, frozen=True):
    """Create a player from an exported document, under its own ID unless `player` gives another."""

    document: bytes
    player: int = 0


def export(player: Player) -> bytes:
    variables = {name: packed(value) for name, value in player.vars.items()}
    timers = {handle: replace(timer, args=packed(timer.args)) for handle, timer in player.timers.items()}
    document = Document(
        FORMAT,
        player.id,
        player.name,
        player.desc,
        player.serial,
        {quest: Entry(*entry.fields()) for quest, entry in player.quests.items()},
        player.items,
        variables,
        timers,
    )
    return msgspec.json.format(msgspec.json.encode(document))


def bring_in(turn: Turn, command: ImportPlayer) -> None:
    document = _read(command.document)
    turn.log_limit = sys.maxsize  # a long history is not a runaway script
    player_id = values.whole(command.player or document.id, "a player ID")
    players.create(turn, player_id, values.text(document.name, "the name", values.MAX_NAME))
    player = turn.players[player_id]
    turn.put_field(player, "desc", values.text(document.desc, "desc"))
    turn.put_field(player, "serial", values.whole(max([document.serial, *document.timers]), "serial", 0))
    for quest, entry in document.quests.items():
        values.plain(fields := msgspec.structs.astuple(entry), f"a value of quest {quest}")
        turn.put_quest(player, values.whole(quest, "a quest ID"), NEVER_TAKEN, QuestEntry(*fields))
    for item, count in document.items.items():
        turn.put_item(player, values.whole(item, "an item ID"), values.whole(count, "an item's count"))
    for name, value in document.vars.items():
        turn.put_var(player, values.name(name, "a variable's name"), _value(value))
    for handle, timer in document.timers.items():
        values.plain([timer.due, timer.event, timer.quest], "a timer's value")
        turn.put_timer(
            player, values.whole(handle, "a handle"), replace(timer, args=tuple(_value(timer.args)))
        )
    player.running.clear()
    player.mission = 0
    settling.adopt(turn.quests, player)


def _value(stored: Value) -> Value:
    try:
        return values.plain(unpacked(stored), "a value")
    except (TypeError, ValueError, RecursionError):
        raise Misuse("bad_argument", "this is not an exported player: a table in it is damaged") from None


def _read(data: bytes) -> Document:
    try:
        document = msgspec.json.decode(data, type=Document)
    except (msgspec.DecodeError, UnicodeDecodeError, TypeError, RecursionError) as error:
        raise Misuse("bad_argument", f"this is not an exported player: {error}") from None
    if document.format != FORMAT:
        raise Misuse("bad_argument", f"the export has format {document.format}; this release reads {FORMAT}")
    counts = [document.serial, *document.timers, *(entry.completions for entry in document.quests.values())]
    if max(counts) > values.LARGEST // 2:  # they must have room to go on
        raise Misuse(
            "bad_argument", "the export's serial, a timer's handle or a count of completions is too large"
        )
    return document
