"""Helper processes for `stress`, each with its own engine on the one database."""

import logging
import multiprocessing
import signal
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any, Final

from questengine import ContentError, Engine, StoreError
from questengine.tools.stress_cycle import Share, StressFailed, Tally, play

LOST: Final = "a worker process ended before its work was done"


class Workers:
    """A worker says when it is ready, waits for the word, then sends counts of cycles and last its Tally."""

    def __init__(self, pipes: list[Any]) -> None:
        self._pipes = pipes
        self.cycles = 0
        self.tallies: list[Tally] = []

    @property
    def busy(self) -> bool:
        return bool(self._pipes)

    def wait_until_ready(self) -> None:
        for pipe in self._pipes:
            _receive(pipe)

    def start(self) -> None:
        for pipe in self._pipes:
            with suppress(OSError):  # `listen` will find that it is lost
                pipe.send(None)

    def listen(self, timeout: float | None) -> None:
        while self._pipes and (ready := wait(self._pipes, timeout)):
            timeout = 0
            for pipe in ready:
                if isinstance(message := _receive(pipe), Tally):
                    self.tallies.append(message)
                    self._pipes.remove(pipe)
                else:
                    self.cycles += message


@contextmanager
def spawned(world: Path, db: Path, shares: Sequence[Share]) -> Iterator[Workers]:
    """Workers that are ready to start. All have ended, and closed the database, when this does."""
    context, pipes = multiprocessing.get_context("spawn"), []
    with ExitStack() as stack:
        for share in shares:
            ours, theirs = context.Pipe()
            process = context.Process(target=_work, args=(world, db, share, theirs), daemon=True)
            with theirs, _deaf_to_ctrl_c():
                process.start()
                stack.callback(_end, process, ours)
            pipes.append(ours)
        workers = Workers(pipes)
        workers.wait_until_ready()
        yield workers


def _work(world: Path, db: Path, share: Share, pipe: Any) -> None:
    logging.disable()  # a failure goes through the pipe
    # The pipe closes when the first process stops, however it does.
    with _deaf_to_ctrl_c(), suppress(EOFError, OSError):
        try:
            with Engine(world, db) as engine:
                pipe.send(None)
                pipe.recv()
                pipe.send(play(engine, share, pipe.send))
        except (ContentError, StoreError, StressFailed) as error:
            pipe.send(error)


def _receive(pipe: Any) -> Any:
    try:
        message = pipe.recv()
    except (EOFError, OSError):
        raise StressFailed(LOST) from None
    if isinstance(message, Exception):
        raise message
    return message


def _end(process: BaseProcess, pipe: Any) -> None:
    pipe.close()
    process.join(5)
    process.kill()
    process.join()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """Ctrl-C reaches every process, and only the first should answer. A new one inherits the deafness."""
    with ExitStack() as stack:
        with suppress(ValueError):  # not the main thread
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        yield
