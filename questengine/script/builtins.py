"""What the prelude needs from Python: the clock, chance, and the tables that scripts may read."""

import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Final

from questengine.content.catalogue import Catalogue
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.state.model import Value

# A script may wait on the database or on other threads for this many times its own running time.
WAITING_FACTOR: Final = 10

# A table's keys, and its row for a key.
ContentTable = tuple[Callable[[], Iterable[int]], Callable[[Any], Value]]


class Stopwatch:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._started = (0.0, 0.0)

    def overdue(self, first_look: bool) -> str | None:
        now = time.thread_time(), time.monotonic()
        if first_look:
            self._started = now
        running, passed = now[0] - self._started[0], now[1] - self._started[1]
        if max(running, passed / WAITING_FACTOR) <= self._seconds:
            return None
        return f"the script ran for over {self._seconds} seconds ([limits] seconds)"


def random(turn: Turn, first: int | None = None, last: int | None = None) -> float:
    if first is None:
        return turn.source.random().random()
    if last is None:
        first, last = 1, first
    if first > last:
        raise Misuse("bad_argument", f"there is no whole number from {first} to {last}")
    return turn.source.random().randint(first, last)


def content_tables(catalogue: Catalogue) -> Mapping[str, ContentTable]:
    npcs = catalogue.npcs or {}

    def npc_quests(npc: int) -> Value:
        accepts, completes = catalogue.given_by.get(npc, []), catalogue.ended_by.get(npc, [])
        row = {"accepts": [quest.id for quest in accepts], "completes": [quest.id for quest in completes]}
        return row if accepts or completes else None

    def quest_data(quest_id: int) -> Value:
        quest = catalogue.quests.get(quest_id)
        return quest and {
            "name": quest.name,
            "description": quest.description,
            "acceptTalk": quest.accept_talk,
            "acceptReply": quest.accept_reply,
            "completeTalk": quest.complete_talk,
            "completeReply": quest.complete_reply,
        }

    def default_talk(npc: int) -> Value:
        return {"DefaultTalk": npcs[npc].talk} if npc in npcs else None

    return {
        "NPCQuest": (lambda: {*catalogue.given_by, *catalogue.ended_by}, npc_quests),
        "QuestData": (catalogue.quests.keys, quest_data),
        "NpcDefaultTalk": (npcs.keys, default_talk),
    }
