"""What the rules know of a world's scripts: which hooks exist, and how to call one."""

import re
from collections.abc import Mapping, Sequence
from typing import Final, Protocol

from questengine.state.model import Value
from questengine.state.player import Player

QUEST_HOOKS: Final = ("CanAccept", "OnAccept", "OnReady", "OnSubmit", "OnFail", "OnAbandon")
INSTANCE_HOOKS: Final = ("OnEnter", "OnLeave", "OnClose")

_ID = r"([1-9][0-9]{0,18})"
NPC_HOOK: Final = re.compile(rf"NPC_{_ID}_(On\w+)")
NPC_NAME: Final = re.compile(rf"NPC_{_ID}_NAME")
EVENT_HOOK: Final = re.compile(rf"Event_{_ID}_Request")
QUEST_HOOK: Final = re.compile(rf"Quest_(?:{_ID}_)?({'|'.join(QUEST_HOOKS)})")
INSTANCE_HOOK: Final = re.compile(rf"Instance_{_ID}_({'|'.join(INSTANCE_HOOKS)})")


class Scripts(Protocol):
    """Calls a function by its handle. `actor` is the player it is called for, or 0.

    Each raises Refusal if the script refuses or breaks.
    """

    def call_npc(self, handler: int, player: Player, map_id: int) -> None:
        """Call an NPC's hook with the map and the player, as the first thing that a command does."""

    def call_with(self, handler: int, actor: int, args: Sequence[Value]) -> None: ...

    def ask(self, handler: int, actor: int, args: Sequence[Value]) -> list[Value]: ...

    def execute(self, code: str) -> list[Value]: ...

    def place(self) -> str:
        """The file and line of the script that is running."""


class Hooks:
    """The handles of a world's global functions, sorted by what their names say."""

    def __init__(self, functions: Mapping[str, int], npc_names: Mapping[int, str]) -> None:
        self.functions = functions
        self.npc_names = npc_names
        self.npcs: dict[int, dict[str, int]] = {npc: {} for npc in npc_names}
        self.events: dict[int, int] = {}
        self.quests: dict[int, dict[str, int]] = {}  # quest 0 has the hooks for every quest
        self.instances: dict[tuple[int, str], int] = {}
        for name, handler in functions.items():
            if found := NPC_HOOK.fullmatch(name):
                self.npcs.setdefault(int(found[1]), {})[found[2]] = handler
            elif found := EVENT_HOOK.fullmatch(name):
                self.events[int(found[1])] = handler
            elif found := QUEST_HOOK.fullmatch(name):
                self.quests.setdefault(int(found[1] or 0), {})[found[2]] = handler
            elif found := INSTANCE_HOOK.fullmatch(name):
                self.instances[int(found[1]), found[2]] = handler
        self.clicks = {npc: hooks["OnDefault"] for npc, hooks in self.npcs.items() if "OnDefault" in hooks}
        self.for_every_quest = 0 in self.quests

    def of_quest(self, quest: int, hook: str) -> list[int]:
        return [hooks[hook] for key in (0, quest) if hook in (hooks := self.quests.get(key, {}))]
