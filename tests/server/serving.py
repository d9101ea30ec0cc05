"""Servers for tests, in a thread or in a process, and a client. All on 127.0.0.1."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import closing
from http.client import HTTPConnection, HTTPResponse
from typing import Any, NamedTuple

from prometheus_client.parser import text_string_to_metric_families

from questengine.server import running
from questengine.server.access import Token
from questengine.server.options import Options
from questengine.server.service import Service

HOST, TOKEN, PATIENCE = "127.0.0.1", "a-token-for-tests-only", 60


class Answer(NamedTuple):
    status: int
    headers: Any
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def refusal(self):
        return self.status, self.json["reason"]


def command(kind, /, **fields):
    return {"type": kind, **fields}


def until(holds):
    """Ask again until it holds. Each question is a round trip to the server."""
    give_up = time.monotonic() + PATIENCE
    while not (found := holds()):
        assert time.monotonic() < give_up, "it never happened"
    return found


def answer_on(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return Answer(response.status, response.headers, response.read())


class Client:
    port: int
    token = TOKEN

    def ask(self, method, path, body=None, headers=None):
        headers = {"Authorization": f"Bearer {self.token}"} if headers is None else headers
        with closing(HTTPConnection(HOST, self.port, timeout=PATIENCE)) as connection:
            connection.request(method, path, body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())

    def post(self, *commands):
        return self.ask("POST", "/v1/commands", json.dumps(commands))

    def run(self, *commands):
        answer = self.post(*commands)
        assert answer.status == 200, answer.body
        return answer.json

    def get(self, path):
        answer = self.ask("GET", path)
        assert answer.status == 200, answer.body
        return answer.json

    def begin(self, line, *headers, body=b""):
        """A connection on which a request has been sent, or begun."""
        connection = socket.create_connection((HOST, self.port), PATIENCE)
        headers = [f"Host: {HOST}", f"Authorization: Bearer {self.token}", *headers]
        head = "\r\n".join([f"{line} HTTP/1.1", *headers, "", ""])
        connection.sendall(head.encode() + body)
        return connection

    def begin_commands(self, *commands):
        body = json.dumps(commands).encode()
        return self.begin("POST /v1/commands", f"Content-Length: {len(body)}", body=body)

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.ask("GET", "/metrics").body.decode())
        return sum(
            sample.value
            for family in families
            for sample in family.samples
            if sample.name == f"questengine_{name}" and labels.items() <= sample.labels.items()
        )


class InThread(Client):
    def __init__(self, engine, clock, changed_files=None, **options):
        options = Options(**{"pulse_seconds": 0.005, "watch_seconds": 0.005, **options})
        self.engine, self.service = engine, Service(engine, options, changed_files, clock)
        listener, ready = running.listen(HOST, 0), threading.Event()
        self.port = listener.getsockname()[1]
        self.server = running.Server(self.service, Token(TOKEN.encode(), "the test"), ready.set)
        threading.Thread(target=self.server.run, args=([listener],), daemon=True).start()
        assert ready.wait(PATIENCE)

    def pulses(self, count):
        """Return once the server has looked for timers so many more times."""
        for _ in range(count + 1):
            last = self.service.pulsed_at
            until(lambda last=last: self.ask("GET", "/health") and self.service.pulsed_at != last)

    def stop(self):
        """It leaves the engine alone from now on. uvicorn takes a while longer, which no test waits for."""
        asyncio.run_coroutine_threadsafe(self._drain(), self.server.servers[0].get_loop()).result(PATIENCE)

    async def _drain(self):
        self.service.drain()
        self.server.should_exit = True


class InProcess(Client):
    def __init__(self, world, *words, token=TOKEN):
        environment = {name: text for name, text in os.environ.items() if "QUESTENGINE" not in name}
        line = [sys.executable, "-m", "questengine", "--world", world.path, "--json", "serve", "--port", 0]
        self.log = world.path.parent / f"server-{id(self)}.log"
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [*map(str, line), *map(str, words)],
                stdout=subprocess.PIPE,
                stderr=log,
                env={**environment, "QUESTENGINE_TOKEN": token},
            )

    def ready(self):
        self.greeting = json.loads(self.process.stdout.readline())
        assert self.greeting["ok"], self.greeting
        self.port = int(self.greeting["url"].rpartition(":")[2])
        return self

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
