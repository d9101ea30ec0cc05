"""What HTTP costs, as two ratios that should each be at least 0.5.

    python benchmarks/http_speed.py [--seconds 2] [--rounds 5]

The workload is the stress cycle in the sample world, on a synced SQLite file. The cases take turns, and
each ratio is the median of the rounds. The CPU ratio compares the processor time that the server spends on
a command, which other work on the machine disturbs less.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import msgspec
from http_load import HOST, Served, load, percentiles, post, serve, started

from questengine import CallNpc, Click, CreatePlayer, Engine

try:
    from uvloop import run
except ImportError:
    from asyncio import run

WORLD, NPC, BATCH, CLIENTS = Path(__file__).parent.parent, 1001, 100, 64


def steps(first: int, count: int) -> list[list]:
    """The three batches of one cycle, for `count` players."""
    players = range(first, first + count)
    clicks = [Click(player, NPC) for player in players]
    return [clicks, [CallNpc(player, NPC, "OnEvents") for player in players], clicks]


def in_process(engine: Engine, part: str, seconds: float) -> tuple[int, float, list[float]]:
    latencies, batches, cpu, end = [], steps(1, BATCH), time.process_time(), time.perf_counter() + seconds
    while time.perf_counter() < end:
        for batch in batches:
            sent = time.perf_counter()
            assert all(getattr(reply, part) for reply in engine.run_all(batch))
            latencies.append(time.perf_counter() - sent)
    return len(latencies) * BATCH, time.process_time() - cpu, latencies


def over_http(server: Served, clients: int, size: int, seconds: float) -> tuple[int, float, list[float]]:
    requests = [
        [post("/v1/commands", msgspec.json.encode(batch)) for batch in steps(1 + client * size, size)]
        for client in range(clients)
    ]
    cpu = server.cpu()
    latencies = run(load(server.port, requests, seconds))
    return len(latencies) * size, server.cpu() - cpu, latencies


def serve_nothing() -> None:
    """Starlette on uvicorn, set up as `serve` sets it up, with an endpoint that does nothing."""
    import uvicorn
    from starlette.applications import Starlette
    from starlette.responses import Response
    from starlette.routing import Route

    from questengine.server import running
    from questengine.server.options import Options

    async def empty(request: object) -> Response:
        return Response(b"[]", media_type="application/json")

    listener = running.listen(HOST, 0)
    print(json.dumps({"url": running.url_of(listener)}), flush=True)
    app = Starlette(routes=[Route("/v1/commands", empty, methods=["POST"])])
    uvicorn.Server(running.configure(app, Options())).run([listener])


def compare(cases: dict, seconds: float, rounds: int) -> None:
    rates, costs, waits = defaultdict(list), defaultdict(list), defaultdict(list)
    for case in cases.values():
        case(0.2)
    for _ in range(rounds):
        for name, case in cases.items():
            began = time.perf_counter()
            commands, cpu, latencies = case(seconds)
            rates[name].append(commands / (time.perf_counter() - began))
            costs[name].append(cpu / commands)
            waits[name] += latencies
    baseline = next(iter(cases))

    def ratio(above: list[float], below: list[float]) -> float:
        return statistics.median(a / b for a, b in zip(above, below, strict=True))

    for name in cases:
        print(
            f"{name:<40}{statistics.median(rates[name]):>9,.0f}/s"
            f"  ratio {ratio(rates[name], rates[baseline]):.2f}"
            f"  {statistics.median(costs[name]) * 1e6:5.1f} us CPU"
            f"  ratio {ratio(costs[baseline], costs[name]):.2f}  {percentiles(waits[name])}"
        )
    print(flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="for each case, in each round")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        own, served = Path(scratch, "own.sqlite"), Path(scratch, "served.sqlite")
        for db in (own, served):
            with Engine(WORLD, db) as engine:
                engine.run_all(CreatePlayer(n, f"Player {n}") for n in range(1, 8 * BATCH + 1))
        with Engine(WORLD, own) as engine, serve(WORLD, served) as server:
            batches = {
                "batches of 100, in process": partial(in_process, engine, "ok"),
                "  the same, reading each whole reply": partial(in_process, engine, "outcome"),
                "  over HTTP, 1 client": partial(over_http, server, 1, BATCH),
                "  over HTTP, 8 clients": partial(over_http, server, 8, BATCH),
            }
            compare(batches, options.seconds, options.rounds)
            with started(__file__, "--serve-nothing") as idle:
                singles = {
                    f"{CLIENTS} clients, an empty endpoint": partial(over_http, idle, CLIENTS, 1),
                    "  single commands": partial(over_http, server, CLIENTS, 1),
                }
                compare(singles, options.seconds, options.rounds)


if __name__ == "__main__":
    serve_nothing() if sys.argv[1:] == ["--serve-nothing"] else main()
