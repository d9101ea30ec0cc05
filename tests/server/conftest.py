import threading
from contextlib import ExitStack

import pytest
from server.serving import PATIENCE, InProcess, InThread

from questengine import Registry


@pytest.fixture
def stops(world):
    """Servers stop before the world's engines close."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(stops, clock):
    """A server in a thread, on an engine of the world."""

    def start(engine, **options):
        server = InThread(engine, clock, **options)
        stops.callback(server.stop)
        return server

    return start


@pytest.fixture
def launch(stops, world):
    """`questengine serve` in a process. Call `ready()` on it."""

    def start(*words, **options):
        server = InProcess(world, *words, **options)
        stops.callback(server.stop)
        return server

    return start


class Gate:
    """`Hold()` in a script keeps the engine busy until the gate is opened."""

    def __init__(self):
        self.reached, self.opened, self.registry = threading.Event(), threading.Event(), Registry.standard()

        @self.registry.function("Hold")
        def hold() -> None:
            """Wait for the test."""
            self.reached.set()
            self.opened.wait(PATIENCE)


@pytest.fixture
def gate():
    made = Gate()
    yield made
    made.opened.set()
