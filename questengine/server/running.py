"""Listening, serving and draining."""

import gc
import signal
import socket
import sys
from collections.abc import Callable
from typing import Final

import uvicorn
from starlette.types import ASGIApp

from questengine.server.access import Token
from questengine.server.app import App
from questengine.server.connection import Connection
from questengine.server.options import DRAIN_SECONDS, IDLE_SECONDS, Options
from questengine.server.rejections import logger
from questengine.server.service import Service

# How long a thread waits before it asks for the GIL. While a reload is loading, each return from Lua
# waits that long, and Python's own 5 ms would bring the game to a halt.
SWITCH_SECONDS: Final = 0.0001
# More than a round's replies hold, so that they are freed before the collector looks at them.
YOUNG_OBJECTS: Final = 20_000


class Server(uvicorn.Server):
    def __init__(self, service: Service, token: Token, on_ready: Callable[[], object]) -> None:
        super().__init__(configure(App(service, token), service.options))
        self._service, self._on_ready = service, on_ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._service.start()
        self._on_ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        logger.info("Stopping, once the requests in hand are answered.")
        self._service.drain()
        await super().shutdown(sockets)
        self._service.close()


def configure(app: ASGIApp, options: Options) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        http=type("Connection", (Connection,), {"arrival_seconds": options.arrival_seconds}),
        interface="asgi3",
        lifespan="off",
        ws="none",
        log_config=None,
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=IDLE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )


def listen(host: str, port: int) -> socket.socket:
    """Raises OSError. Port 0 takes any that is free."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    # For "localhost", IPv4: more clients try it.
    family, _, _, _, address = min(found, key=lambda each: each[0] != socket.AF_INET)
    listener = socket.create_server(address, family=family)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def prepare_process() -> None:
    """Call it before the engine is opened: what exists by now is left out of every later collection."""
    sys.setswitchinterval(SWITCH_SECONDS)
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


def serve_until_stopped(server: Server, listener: socket.socket) -> None:
    """Serve until SIGTERM or Ctrl-C, then drain and return."""
    # uvicorn raises the signal again once it has drained, which would pass for a crash.
    for number in uvicorn.server.HANDLED_SIGNALS:
        signal.signal(number, server.handle_exit)
    server.run([listener])
