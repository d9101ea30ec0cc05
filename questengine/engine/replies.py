"""What a command gives back. The parts are built from the change record when first read."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

import msgspec
from msgspec import Struct

from questengine.engine.commands import Command
from questengine.rules import markup, menus
from questengine.state import changes
from questengine.state.changes import RECORD_SIZE, Record
from questengine.state.model import Effect, Menu, QuestEntry, Span, Value


class Message(Struct, frozen=True):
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


class Change(Struct, frozen=True):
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


class Outcome(Struct, frozen=True):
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
    _journal: Sequence[Any]  # of the whole batch
    _start: int
    _end: int
    _values: list[Value] | None = None
    ok: bool = True
    reason: str | None = None
    detail: str = ""
    _outcome: Outcome | None = None

    @classmethod
    def of(cls, command: Command, log: list[Record]) -> "Reply":
        return cls(command, [field for record in log for field in record], 0, len(log) * RECORD_SIZE)

    @property
    def _log(self) -> list[Record]:
        return list(zip(*[iter(self._journal[self._start : self._end])] * RECORD_SIZE, strict=True))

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
    outcome = Outcome(reply.ok, reply.reason, reply.detail, [], [], {}, [], [], reply._values or [], [])
    last_menus = {}
    for record in reply._log:
        owner, kind, key, old, new = record
        if kind == changes.MESSAGE:
            outcome.messages.append(Message(owner, key, *markup.render(old, new.name, new.args)))
        elif kind == changes.FAILURE:
            outcome.failures.append(Failure(owner, key, old, new))
        elif kind == changes.EFFECT and new:
            outcome.effects.append(deepcopy(new))
        elif kind == changes.FIELD and key == "menu":
            last_menus[owner] = new
        else:
            outcome.changes.extend(_changes(*record))
    outcome.menus.update((player, options_of(menu)) for player, menu in last_menus.items())
    actor = getattr(reply._command, "player", 0)
    outcome.options.extend(
        next((options for player, options in outcome.menus.items() if player == actor), ())
    )
    return outcome


def _changes(owner: int, kind: int, key: Any, old: Any, new: Any) -> Iterator[Change]:
    if kind == changes.QUEST:
        yield from _quest_changes(owner, key, old, new)
    elif kind == changes.ITEM:
        yield Change(owner, "item", key, None, old or 0, new or 0)
    elif kind in (changes.VAR, changes.WORLD_VAR):
        yield Change(owner, "var" if owner else "world_var", None, key, deepcopy(old), deepcopy(new))
    elif kind == changes.TIMER:
        yield Change(owner, "timer", key, None, old and old.due, new and new.due)
    elif kind == changes.PLAYER:
        yield Change(owner, "player", owner, None, old and old.name, new and new.name)
    elif kind == changes.FIELD and key != "serial":
        yield Change(owner, key, None, None, old, new)
    elif kind == changes.INSTANCE and not (old and new):
        yield Change(0, "instance_run", key, None, old and old.instance, new and new.instance)
    elif kind == changes.INSTANCE:
        for name in {**old.vars, **new.vars}:
            if (before := old.vars.get(name)) is not (after := new.vars.get(name)):
                yield Change(0, "instance_var", key, name, deepcopy(before), deepcopy(after))


def _quest_changes(player: int, quest: int, old: QuestEntry, new: QuestEntry) -> Iterator[Change]:
    for key in {**old.progress, **new.progress}:
        if (before := old.progress.get(key, 0)) != (after := new.progress.get(key, 0)):
            yield Change(player, "progress", quest, key, before, after)
    if old.state != new.state:
        yield Change(player, "quest", quest, None, old.state, new.state)
    if old.current != new.current:
        yield Change(player, "mission", None, None, quest * old.current, quest * new.current)
    if old.item != new.item:
        yield Change(player, "slot", quest, None, old.item, new.item)
