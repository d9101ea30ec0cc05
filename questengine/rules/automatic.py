"""auto_accept and auto_submit, tried after each command for the players that it touched."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Final

from questengine.content.catalogue import Quest
from questengine.rules import accept, availability, endings, settling
from questengine.rules.turn import Turn
from questengine.rules.watchlist import Watchlist
from questengine.state.changes import HINT, ITEM, QUEST, RECORD_SIZE, VAR, records
from questengine.state.model import FAILED, NEVER_TAKEN, READY
from questengine.state.player import Player

NO_QUESTS: Final[frozenset[int]] = frozenset()


class Automatic:
    """Keeps `player.waiting`: the quests that may open or be handed in with no further change."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._watchlist = Watchlist(turn.catalogue)
        self.needed = bool(self._watchlist.quests)

    def follow(self, actors: Any, succeeded: bool) -> None:
        """`actors` is the player or party that the command named, as it named them."""
        turn = self._turn
        player = turn.players.get(actors) if type(actors) is int else None
        if player is not None and player.waiting is NO_QUESTS:
            watched, log = self._watchlist.keys, turn.log
            for at in range(turn.start, len(log), RECORD_SIZE):
                if log[at + 2] in watched or log[at] != actors:
                    break
            else:
                return
        if succeeded:
            self._follow(set(map(int, actors if isinstance(actors, Iterable) else [actors])), True)
        else:
            self._follow(set(), False)

    def _follow(self, touched: set[int], succeeded: bool) -> None:
        """Try what the command has made possible, then what that makes possible, each quest once."""
        turn, read = self._turn, self._turn.start
        tried: set[tuple[int, str, int]] = set()
        while touched or read < len(turn.log):
            woken: dict[int, set[int]] = {player_id: set() for player_id in touched}
            for owner, kind, key, old, new in records(turn.log[read:]):
                if owner and kind < HINT:
                    woken.setdefault(owner, set()).update(self._watchlist.woken_by(kind, key, old, new))
            read, touched = len(turn.log), set()
            for player_id in sorted(woken):
                if player := turn.players.get(player_id):
                    self._wake(player, woken[player_id])
                    if succeeded and player.waiting:
                        self._try(settling.actor(turn, player_id), player.waiting, tried)

    def _try(self, player: Player, waiting: frozenset[int], tried: set[tuple[int, str, int]]) -> None:
        turn = self._turn
        for quest in sorted(waiting.intersection(player.running)):
            ready = quest in player.running and _may_proceed(turn, player, turn.quests[quest])
            if ready and (player.id, "submit", quest) not in tried:
                tried.add((player.id, "submit", quest))
                turn.step(f"auto_submit of quest {quest}", player.id, endings.submit, player, quest)
                turn.run_later_steps()
        if len(player.running) >= turn.max_active:
            return
        left = self._worth_waiting(player, waiting)
        if len(left) < len(waiting):
            turn.put_hint(player, "waiting", left or NO_QUESTS)
        for quest in sorted(left.difference(player.running)):
            if len(player.running) < turn.max_active and (player.id, "accept", quest) not in tried:
                mark = len(turn.log)
                turn.step(f"auto_accept of quest {quest}", player.id, _accept, player, quest)
                if len(turn.log) > mark:
                    tried.add((player.id, "accept", quest))
                    turn.run_later_steps()

    def _wake(self, player: Player, woken: set[int]) -> None:
        known = player.waiting
        added = self._worth_waiting(
            player, woken | self._woken_since_birth(player) if known is None else woken - known
        )
        if known is None or added:
            self._turn.put_hint(player, "waiting", added.union(known or ()) or NO_QUESTS)

    def _woken_since_birth(self, player: Player) -> set[int]:
        woken = set(self._open_to_newcomers)
        for quest, entry in player.quests.items():
            woken.update(self._watchlist.woken_by(QUEST, quest, NEVER_TAKEN, entry))
        for item, count in player.items.items():
            woken.update(self._watchlist.woken_by(ITEM, item, None, count))
        for name, value in player.vars.items():
            woken.update(self._watchlist.woken_by(VAR, name, None, value))
        return woken

    @cached_property
    def _open_to_newcomers(self) -> frozenset[int]:
        return self._worth_waiting(Player(0, "", 0), (quest.id for quest in self._watchlist.quests))

    def _worth_waiting(self, player: Player, quests: Iterable[int]) -> frozenset[int]:
        return frozenset(
            quest for quest in quests if _may_proceed(self._turn, player, self._turn.quests[quest])
        )


def _may_proceed(turn: Turn, player: Player, quest: Quest) -> bool:
    """Whether nothing stands in the way but time, room or a script: those wake nobody when they change."""
    if quest.id in player.running:
        return quest.auto_submit and player.running[quest.id].state == READY
    if not quest.auto_accept or player.quests.get(quest.id, NEVER_TAKEN).state == FAILED:
        return False
    return all(
        met or (isinstance(subject, Quest) and subject.repeat != "once" and subject.id not in player.running)
        for met, _, subject in availability.requirements(turn, player, quest)
    )


def _accept(turn: Turn, player: Player, quest: int) -> None:
    if player.quests.get(quest, NEVER_TAKEN).state != FAILED:
        refusal = accept.attempt(turn, player, quest)
        if refusal and refusal.reason != "not_available":
            raise refusal
