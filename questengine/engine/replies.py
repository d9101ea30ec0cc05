"""What a command gives back. The parts are built from the change record when first read."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import msgspec
from msgspec import Struct

from questengine.engine.commands import Command
from questengine.rules import markup, menus
from questengine.state import changes
from questengine.state.changes import EFFECT, FAILURE, FIELD, MESSAGE, QUEST, RECORD_SIZE, Record
from questengine.state.entry import QuestEntry
from questengine.state.model import Effect, Menu, Span, Value


class Message(Struct, frozen=True, gc=False):
    player: int
    kind: str  # "say", "desc" or "error"
    text: str  # without markup
    spans: tuple[Span, ...] = ()


class Option(Struct, frozen=True):
    id: str
    label: str
    spans: tuple[Span, ...] = ()
    asks: bool = False  # Choose must bring a text
    quest: int = 0  # the table quest that it leads towards


class Change(Struct, frozen=True, gc=False):
    player: int  # 0 for the world or an instance run
    kind: str
    id: int | None
    key: str | None
    old: Value
    new: Value


class Failure(Struct, frozen=True):
    """A step that the engine took on its own, and undid."""

    player: int
    step: str
    reason: str
    detail: str


class Outcome(Struct, frozen=True, gc=False):
    """A reply with every part built, as it is stored and sent."""

    ok: bool
    reason: str | None
    detail: str
    messages: list[Message]
    options: list[Option]
    menus: dict[int, list[Option]]
    changes: list[Change]
    effects: list[Effect]
    values: list[Value]
    failures: list[Failure]


class Reply(Struct, eq=False, gc=False):
    _command: Command
    _log: Sequence[Any]  # of the whole batch
    _start: int
    _end: int
    _values: list[Value] | None = None
    ok: bool = True
    reason: str | None = None
    detail: str = ""
    _outcome: Outcome | None = None

    @property
    def _records(self) -> list[Record]:
        return changes.records(self._log[self._start : self._end])

    @property
    def outcome(self) -> Outcome:
        if self._outcome is None:
            self._outcome = _build(self)
        return self._outcome

    @property
    def messages(self) -> list[Message]:
        return self.outcome.messages

    @property
    def options(self) -> list[Option]:
        """The menu that the command opened for its own player."""
        return self.outcome.options

    @property
    def menus(self) -> dict[int, list[Option]]:
        """Each menu that the command opened, or closed (an empty list), by player."""
        return self.outcome.menus

    @property
    def changes(self) -> list[Change]:
        return self.outcome.changes

    @property
    def effects(self) -> list[Effect]:
        return self.outcome.effects

    @property
    def values(self) -> list[Value]:
        return self.outcome.values

    @property
    def failures(self) -> list[Failure]:
        return self.outcome.failures

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = msgspec.to_builtins(self.outcome)
        return plain

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reply) and self.outcome == other.outcome

    def __repr__(self) -> str:
        parts = msgspec.structs.asdict(self.outcome).items()
        return f"Reply({', '.join(f'{name}={part!r}' for name, part in parts if part or name == 'ok')})"


def options_of(menu: Menu | None) -> list[Option]:
    return [
        Option(key, option.label, option.spans, option.action == "ask", option.quest)
        for key, option in menus.by_id(menu).items()
    ]


def _build(reply: Reply) -> Outcome:
    messages, effects, failures = [], [], []
    changed: list[Change] = []
    last_menus = {}
    log = reply._log
    for at in range(reply._start, reply._end, RECORD_SIZE):
        owner, kind, key = log[at], log[at + 1], log[at + 2]
        old, new = log[at + 3], log[at + 4]
        if kind == QUEST:
            _add_quest_changes(changed, owner, key, old, new)
        elif kind == MESSAGE:
            text, spans = markup.render(old, new.name, new.args)
            messages.append(Message(owner, key, text, spans))
        elif kind == FIELD:
            if key == "menu":
                last_menus[owner] = new
            elif key != "serial":
                changed.append(Change(owner, key, None, None, old, new))
        elif kind == FAILURE:
            failures.append(Failure(owner, key, old, new))
        elif kind < EFFECT:
            changed += _changes(owner, kind, key, old, new)
        elif kind == EFFECT and new:
            effects.append(Effect(new.id, new.player, new.name, [_own(arg) for arg in new.args]))
    options: list[Option] = []
    opened = {}
    for player, menu in last_menus.items():
        opened[player] = options_of(menu)
        if player == getattr(reply._command, "player", 0):
            options += opened[player]
    values = reply._values or []
    return Outcome(
        reply.ok, reply.reason, reply.detail, messages, options, opened, changed, effects, values, failures
    )


def _own(value: Value) -> Value:
    """The caller may change a table, which the engine's state must not share."""
    return deepcopy(value) if isinstance(value, (list, dict)) else value


def _changes(owner: int, kind: int, key: Any, old: Any, new: Any) -> Iterator[Change]:
    if kind == changes.ITEM:
        yield Change(owner, "item", key, None, old or 0, new or 0)
    elif kind in (changes.VAR, changes.WORLD_VAR):
        yield Change(owner, "var" if owner else "world_var", None, key, _own(old), _own(new))
    elif kind == changes.TIMER:
        yield Change(owner, "timer", key, None, old and old.due, new and new.due)
    elif kind == changes.PLAYER:
        yield Change(owner, "player", owner, None, old and old.name, new and new.name)
    elif kind == changes.INSTANCE and not (old and new):
        yield Change(0, "instance_run", key, None, old and old.instance, new and new.instance)
    elif kind == changes.INSTANCE:
        for name in {**old.vars, **new.vars}:
            if (before := old.vars.get(name)) is not (after := new.vars.get(name)):
                yield Change(0, "instance_var", key, name, _own(before), _own(after))


def _add_quest_changes(
    changed: list[Change], player: int, quest: int, old: QuestEntry, new: QuestEntry
) -> None:
    if old.progress is not new.progress:
        for key in {**old.progress, **new.progress}:
            if (before := old.progress.get(key, 0)) != (after := new.progress.get(key, 0)):
                changed.append(Change(player, "progress", quest, key, before, after))
    if old.state != new.state:
        changed.append(Change(player, "quest", quest, None, old.state, new.state))
    if old.current != new.current:
        changed.append(Change(player, "mission", None, None, quest * old.current, quest * new.current))
    if old.item != new.item:
        changed.append(Change(player, "slot", quest, None, old.item, new.item))
