"""The quest cycle that `stress` plays: click NPC 1001 to accept, OnEvents to find, click to hand in."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import Final

import psutil
from msgspec import Struct

from questengine import CallNpc, Click, Command, CreatePlayer, DeletePlayer, Engine, Reply

NPC: Final = 1001
GROUP: Final = 1000  # cycles to a commit for one player, and players to a commit for a crowd
NEEDS: Final = (
    f"stress needs NPC {NPC} with a repeatable quest: NPC_{NPC}_OnDefault accepts it, NPC_{NPC}_OnEvents "
    f"finds its item, and NPC_{NPC}_OnDefault hands it in. `questengine init DIR` makes a world that has one"
)


class StressFailed(Exception):
    """A command was refused, or a worker was lost."""


class UnfitWorld(StressFailed):
    """The world cannot play the cycle."""


class Share(Struct, frozen=True):
    """One worker's part: `cycles` cycles, dealt round players `first` to `first + players - 1`."""

    first: int
    players: int
    cycles: int
    solo: bool


class Tally(Struct, frozen=True):
    commits: int
    peak_memory: int  # bytes


def cycles_of(player: int, cycles: int, players: int) -> int:
    return cycles // players + (player <= cycles % players)


def shares(cycles: int, players: int, workers: int) -> list[Share]:
    """Disjoint runs of players, in whole groups where there are enough to go round."""
    busy = max(min(players, cycles), workers)
    unit = GROUP if busy >= workers * GROUP else 1
    edges = [*(busy // unit * worker // workers * unit for worker in range(workers)), busy]
    rounds, extra = divmod(cycles, players)
    return [
        Share(low + 1, high - low, rounds * (high - low) + max(min(high, extra) - low, 0), players == 1)
        for low, high in pairwise(edges)
    ]


def batches(share: Share) -> Iterator[tuple[Sequence[Command], int]]:
    """The commands of each commit, and the cycles that it completes."""
    if share.solo:
        commands = _cycle(share.first) * GROUP
        for done in range(0, share.cycles, GROUP):
            size = min(GROUP, share.cycles - done)
            yield commands[: 3 * size], size
        return

    @lru_cache(maxsize=32)
    def steps(start: int, size: int) -> tuple[list[Click], list[CallNpc]]:
        ids = [share.first + turn % share.players for turn in range(start, start + size)]
        return [Click(player, NPC) for player in ids], [CallNpc(player, NPC, "OnEvents") for player in ids]

    group = min(GROUP, share.players)
    for done in range(0, share.cycles, group):
        size = min(group, share.cycles - done)
        clicks, searches = steps(done % share.players, size)
        yield from ((clicks, 0), (searches, 0), (clicks, size))


def play(engine: Engine, share: Share, advance: Callable[[int], None]) -> Tally:
    """Run a share, check every reply, and tell `advance` of each number of cycles completed."""
    process, commits, is_ok = psutil.Process(), engine.commits, attrgetter("ok")
    peak = process.memory_info().rss
    for commands, cycles in batches(share):
        replies = engine.run_all(commands)
        if not all(map(is_ok, replies)):
            raise StressFailed(_first_refusal(commands, replies))
        if cycles:
            peak = max(peak, process.memory_info().rss)
            advance(cycles)
        del replies  # or two batches of them would be in memory at once
    return Tally(engine.commits - commits, peak)


def rehearse(engine: Engine) -> set[int]:
    """Play a few cycles with a passing player. Returns the quests that they hand in, or raises UnfitWorld."""
    engine.run(CreatePlayer(1, "Player 1"))
    quests, commands = set(), _cycle(1)
    for attempt in ("first", "second", "third"):
        replies = engine.run_all(commands)
        if not all(reply.ok for reply in replies):
            raise UnfitWorld(f"{_first_refusal(commands, replies)}\n  help: {NEEDS}")
        accepted = _reaching(replies[0], "active", "ready")
        if not (played := accepted & _reaching(replies[2], "done")):
            fault = (
                f"last click did not hand in quest {min(accepted)}"
                if accepted
                else "first click accepted no quest"
            )
            raise UnfitWorld(f"in the {attempt} cycle, the {fault}\n  help: {NEEDS}")
        quests.add(min(played))
    engine.run(DeletePlayer(1))
    return quests


def _cycle(player: int) -> list[Command]:
    return [Click(player, NPC), CallNpc(player, NPC, "OnEvents"), Click(player, NPC)]


def _reaching(reply: Reply, *states: str) -> set[int]:
    return {change.id or 0 for change in reply.changes if change.kind == "quest" and change.new in states}


def _first_refusal(commands: Sequence[Command], replies: Sequence[Reply]) -> str:
    command, reply = next(pair for pair in zip(commands, replies, strict=True) if not pair[1].ok)
    return f"{getattr(command, 'hook', 'a click')} failed ({reply.reason}): {reply.detail}"
