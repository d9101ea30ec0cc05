"""Reloads under load: whether a request is lost, what they do to latency, and whether memory grows.

    python benchmarks/http_reloads.py [--reloads 100] [--quests 1480]

Every fourth edit is broken. Each command adds one to a variable, and the total is checked at the end.
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from pathlib import Path

import msgspec
from generate import generate
from http_load import HOST, Served, exchange, load, percentiles, post, serve

from questengine import CreatePlayer, Engine, Fire

CLIENTS, MOST_SECONDS = 8, 100
SCRIPT = 'function Event_1_Request(p) Lua_Mession_AddVar(p, "sent", 1) Lua_Mession_Say(p, "Edit {}") end'


async def measure(server: Served, script: Path, reloads: int) -> int:
    requests = [[post("/v1/commands", msgspec.json.encode([Fire(n + 1, 1)]))] for n in range(CLIENTS)]
    quiet = await load(server.port, requests, 2)
    print(f"before: {len(quiet) / 2:,.0f} requests/s, {percentiles(quiet)}")
    memory, took, began = [], [], time.perf_counter()
    busy = asyncio.create_task(load(server.port, requests, MOST_SECONDS, lambda: len(memory) == reloads))
    streams = await asyncio.open_connection(HOST, server.port)
    while len(memory) < reloads and not busy.done():
        is_broken = len(memory) % 4 == 3
        script.write_text(SCRIPT.format(len(memory)) + " (" * is_broken, encoding="utf-8")
        sent = time.perf_counter()
        status, body = await exchange(streams, post("/v1/reload"))
        assert status == (422 if is_broken else 200), body
        took.append(time.perf_counter() - sent)
        memory.append(server.process.memory_info().rss / 1e6)
    streams[1].close()
    latencies = await busy
    rate = len(latencies) / (time.perf_counter() - began)
    print(f"during: {rate:,.0f} requests/s, {percentiles(latencies)}, longest {max(latencies) * 1000:.0f} ms")
    print(f"{len(memory)} reloads, {statistics.median(took):.2f} s each")
    print("MB after each tenth of them:", *(f"{size:.0f}" for size in memory[:: max(len(memory) // 10, 1)]))
    return len(quiet) + len(latencies)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reloads", type=int, default=100)
    parser.add_argument("--quests", type=int, default=1480)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        world, db = generate(Path(scratch, "world"), options.quests), Path(scratch, "game.sqlite")
        script = world / "lua" / "events" / "count.lua"
        script.parent.mkdir(parents=True, exist_ok=True)
        script.write_text(SCRIPT.format("none"), encoding="utf-8")
        with Engine(world, db) as engine:
            engine.run_all(CreatePlayer(n + 1, f"Player {n + 1}") for n in range(CLIENTS))
            with serve(world, db) as server:
                answered = asyncio.run(measure(server, script, options.reloads))
            stored = sum(engine.player(n + 1).vars["sent"] for n in range(CLIENTS))
        print(f"{answered:,} requests answered, {stored:,} stored")
        assert answered == stored


if __name__ == "__main__":
    main()
