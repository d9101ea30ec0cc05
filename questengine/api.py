"""The names that `from questengine import ...` gives."""

from questengine.engine.commands import (
    Abandon,
    Accept,
    Ack,
    CallNpc,
    Choose,
    Click,
    Close,
    Command,
    CreatePlayer,
    DeletePlayer,
    Execute,
    Fail,
    Fire,
    GiveItem,
    Invoke,
    Report,
    SetVar,
    Submit,
    TakeItem,
    Tick,
)
from questengine.engine.engine import Engine
from questengine.engine.reads import JournalEntry, Snapshot
from questengine.engine.replies import Change, Failure, Message, Option, Reply
from questengine.errors import NotFound, StoreError
from questengine.problems import ContentError, Problem
from questengine.rules.refusal import Refusal
from questengine.rules.turn import Turn
from questengine.script.observer import Call, Observer
from questengine.script.registry import Registry
from questengine.state.model import Effect, Span

__all__ = [
    "Abandon",
    "Accept",
    "Ack",
    "Call",
    "CallNpc",
    "Change",
    "Choose",
    "Click",
    "Close",
    "Command",
    "ContentError",
    "CreatePlayer",
    "DeletePlayer",
    "Effect",
    "Engine",
    "Execute",
    "Fail",
    "Failure",
    "Fire",
    "GiveItem",
    "Invoke",
    "JournalEntry",
    "Message",
    "NotFound",
    "Observer",
    "Option",
    "Problem",
    "Refusal",
    "Registry",
    "Reply",
    "Report",
    "SetVar",
    "Snapshot",
    "Span",
    "StoreError",
    "Submit",
    "TakeItem",
    "Tick",
    "Turn",
]
