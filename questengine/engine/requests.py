"""`request_id`: a command that is sent again gets its first reply, and changes nothing."""

from collections.abc import Set
from hashlib import blake2b
from types import NoneType
from typing import Final

import msgspec

from questengine.engine.commands import Command
from questengine.engine.replies import Outcome, Reply
from questengine.rules import values
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.state.changes import REQUEST
from questengine.state.model import REQUEST_LIFETIME, Request, Value

SCALARS: Final = (int, str, NoneType)

_outcome = msgspec.msgpack.Decoder(Outcome).decode


def recall(turn: Turn, command: Command) -> Reply | bytes:
    """The reply to give without running the command or, if its request is new, its fingerprint."""
    try:
        known: Request | None = turn.get_shared(REQUEST, values.name(command.request_id, "request_id"))
        fingerprint = _fingerprint(command)
        if known is None or known.expires_at <= turn.now():
            return fingerprint
        if known.fingerprint != fingerprint:
            raise Refusal("request_reused", f"request_id {command.request_id!r} was used for another command")
    except Refusal as refusal:
        return Reply(command, (), 0, 0, None, False, refusal.reason, refusal.detail)
    first = _outcome(known.reply)
    return Reply(command, (), 0, 0, None, first.ok, first.reason, first.detail, first)


def remember(turn: Turn, command: Command, fingerprint: bytes, reply: Reply) -> None:
    request = Request(fingerprint, msgspec.msgpack.encode(reply.outcome), turn.now() + REQUEST_LIFETIME)
    turn.allow(1)
    turn.put_shared(REQUEST, str(command.request_id), request)


def _fingerprint(command: Command) -> bytes:
    fields = [
        field if isinstance(field, SCALARS) else _listed(field) for field in msgspec.structs.astuple(command)
    ]
    described = [type(command).__name__, *_in_order(values.plain(fields, "a value in the command"))]
    return blake2b(msgspec.msgpack.encode(described), digest_size=16).digest()


def _listed(field: object) -> object:
    if isinstance(field, range):
        return list(field[: values.MAX_WEIGHT])  # enough to be refused as too large
    return sorted(field, key=repr) if isinstance(field, Set) else field


def _in_order(value: Value) -> Value:
    """A retry may list a table's keys in another order."""
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value, key=repr)}
    return [_in_order(item) for item in value] if isinstance(value, list) else value
