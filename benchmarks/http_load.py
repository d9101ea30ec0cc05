"""Servers to measure, and a light client for them. Everything stays on 127.0.0.1, and ends by itself."""

import asyncio
import json
import os
import secrets
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import psutil

HOST, TOKEN = "127.0.0.1", secrets.token_hex(16)
MOST_REQUESTS, PATIENCE = 1_000_000, 60


class Served(NamedTuple):
    port: int
    process: psutil.Process

    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])


@contextmanager
def started(*words: object) -> Iterator[Served]:
    """Runs Python with these arguments. Its first line must be JSON with the server's URL."""
    environment = {**os.environ, "QUESTENGINE_TOKEN": TOKEN}
    line = [sys.executable, *map(str, words)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment) as child:
        try:
            url = json.loads(child.stdout.readline())["url"]
            yield Served(int(url.rpartition(":")[2]), psutil.Process(child.pid))
        finally:
            child.terminate()


def serve(world: Path, db: object, *options: str):
    program = ("-P", "-m", "questengine", "--world", world, "--db", db, "--json")
    return started(*program, "serve", "--port", 0, *options)


def post(path: str, body: bytes = b"") -> bytes:
    head = f"POST {path} HTTP/1.1\r\nhost: {HOST}\r\nauthorization: Bearer {TOKEN}\r\n"
    return f"{head}content-type: application/json\r\ncontent-length: {len(body)}\r\n\r\n".encode() + body


async def exchange(streams: tuple[asyncio.StreamReader, asyncio.StreamWriter], request: bytes):
    reader, writer = streams
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    length = int(head.partition(b"content-length: ")[2].partition(b"\r")[0])
    return int(head[9:12]), await reader.readexactly(length)


async def load(port: int, clients: Sequence[Sequence[bytes]], seconds: float, stop=lambda: False):
    """Each client goes round its requests, one at a time. Returns the latencies; any failure raises."""
    latencies: list[float] = []
    connections = [await asyncio.open_connection(HOST, port, limit=1 << 22) for _ in clients]
    end = time.perf_counter() + seconds

    async def client(streams, requests: Sequence[bytes]) -> None:
        for request in cycle(requests):
            sent = time.perf_counter()
            if request is requests[0] and (sent > end or len(latencies) > MOST_REQUESTS or stop()):
                break
            status, body = await exchange(streams, request)
            latencies.append(time.perf_counter() - sent)
            if status != 200 or b'"ok":false' in body:
                raise RuntimeError(f"{status}: {body[:300]!r}")
        streams[1].close()

    async with asyncio.timeout(seconds + PATIENCE):
        await asyncio.gather(*map(client, connections, clients))
    return latencies


def percentiles(latencies: Sequence[float]) -> str:
    ordered = sorted(latencies)
    p50, p99 = (1000 * ordered[len(ordered) * share // 100] for share in (50, 99))
    return f"p50 {p50:.2f} ms, p99 {p99:.2f} ms"
