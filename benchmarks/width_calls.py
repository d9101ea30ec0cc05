"""Timing each command and read, in this process and over HTTP."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial
from statistics import median

import msgspec
from http_load import HOST, exchange, post, serve
from timing import seconds, side_by_side
from width_life import life, settle_in

import questengine as q

BATCH, SINGLES, READS, WARM_UP = 200, 30, 200, 1000


def commands(engine: q.Engine, timed: Callable[[Sequence[q.Command]], float]) -> dict[str, str]:
    # A sync takes twice as long until SQLite's log has reached its full length.
    for _ in range(WARM_UP):
        engine.run_all([q.CreatePlayer(1, "Ada"), q.DeletePlayer(1)])
    groups, found = [range(1000 * n, 1000 * n + BATCH) for n in range(1, 6)], {}
    for name, command in life(engine):
        batched = median(timed([command(p) for p in group]) for group in groups) / BATCH
        alone = median(timed([command(p)]) for p in range(2, 2 + SINGLES))
        if name:
            found[name] = f"{batched * 1e6:.0f} / {alone * 1e6:.0f}"
    return found


def calls(reads: dict[str, Callable[[], object]], reload: Callable[[], object]) -> dict[str, str]:
    found = {name: f"{side_by_side(READS, read)[0] * 1e6:.0f}" for name, read in reads.items()}
    return found | {"reload, seconds": f"{side_by_side(3, reload)[0]:.2f}"}


def through_api(engine: q.Engine, db: str) -> dict[str, str]:
    def timed(batch: Sequence[q.Command]) -> float:
        replies: list[q.Reply] = []
        took = seconds(lambda: replies.extend(engine.run_all(batch)))
        if refused := [reply for reply in replies if not reply.ok]:
            raise SystemExit(f"{batch[0]}: {refused[0].detail}")
        return took

    found = commands(engine, timed)
    quest, npcs = settle_in(engine)
    arguments = {"player": [1], "journal": [1], "menu": [1], "markers": [1, npcs], "why": [1, quest]}
    arguments |= {"players": [0, 100], "outbox": []}
    reads = {name: partial(getattr(engine, name), *args) for name, args in arguments.items()}
    return found | calls(reads, engine.reload)


def through_http(engine: q.Engine, db: str) -> dict[str, str]:
    """`engine` only looks up option and effect IDs."""
    with serve(engine.world, db, "--allow-code") as server, asyncio.Runner() as loop:
        streams = loop.run(asyncio.open_connection(HOST, server.port, limit=1 << 22))

        def ask(request: bytes) -> None:
            status, body = loop.get_loop().run_until_complete(exchange(streams, request))
            if status != 200 or b'"ok":false' in body:
                raise SystemExit(f"{status}: {body[:300]!r}")

        def get(path: str) -> Callable[[], None]:
            return partial(ask, b"GET" + post(path).removeprefix(b"POST"))

        found = commands(
            engine, lambda batch: seconds(partial(ask, post("/v1/commands", msgspec.json.encode(batch))))
        )
        quest, npcs = settle_in(engine)
        reads = {
            "player": get("/v1/players/1"),
            "journal": get("/v1/players/1/journal"),
            "menu": get("/v1/players/1/menu"),
            "markers": get("/v1/players/1/markers?" + "&".join(f"npcs={npc}" for npc in npcs)),
            "why": get(f"/v1/players/1/quests/{quest}/why"),
            "players": get("/v1/players"),
            "outbox": get("/v1/outbox"),
            "health": get("/health"),
            "metrics": get("/metrics"),
        }
        found |= calls(reads, partial(ask, post("/v1/reload")))
        streams[1].close()
    return found
