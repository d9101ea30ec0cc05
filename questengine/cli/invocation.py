"""What every command is given: the global options, the consoles and the way to the engine."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from rich.console import RenderableType
from rich.text import Text

from questengine.cli.console import TextConsole, progress_bar
from questengine.cli.logs import ConsoleLog
from questengine.cli.render import call_line

if TYPE_CHECKING:
    from questengine import Command, Engine, Reply
    from questengine.script.observer import Observer

Row = TypeVar("Row")


class Invocation:
    def __init__(self) -> None:
        self.world = _nearest_world()
        self.db: str | None = None
        self.db_is_typed = False  # given on the command line, and not only in the environment
        self.json = False
        self.trace = False
        self.out, self.err = TextConsole(), TextConsole(stderr=True)
        self.log = ConsoleLog(self.err)

    def open(self, **options: Any) -> Engine:
        """The engine on `--world` and `--db`. Options go to Engine: `db=":memory:"` is a scratch one."""
        from questengine import Engine

        return Engine(self.world, **{"db": self.db, "observer": self.observer(), **options})

    def open_to_read(self) -> Engine:
        """Like `open`, but creates no database."""
        from questengine.cli.stored import location_to_read

        return self.open(db=location_to_read(self))

    def observer(self) -> Observer | None:
        """What prints the calls under `--trace`."""
        from questengine.script.observer import Observer

        return Observer(on_call=lambda call: self.err.aside(call_line(call))) if self.trace else None

    def run(self, engine: Engine, command: Command) -> Reply:
        """Run a command whose reply will be shown, so that the log need not repeat its errors."""
        with self.log.without_repeats() as shown:
            reply = engine.run(command)
            shown += [reply.detail, *(failure.detail for failure in reply.failures)]
        return reply

    def show(self, data: object, readable: Iterable[RenderableType]) -> None:
        """Print `data` under `--json`, or else each line of `readable`."""
        if self.json:
            self.out.json(data)
        else:
            self.out.texts(readable)

    def show_rows(self, rows: Iterator[Row], line: Callable[[Row], str], if_none: str) -> None:
        """Like `show`, for a list too long to hold in memory."""
        head = list(islice(rows, 1))  # so that an early failure is all that is printed
        if self.json:
            self.out.json_array(chain(head, rows))
        else:
            self.out.lines(map(line, chain(head, rows)) if head else [if_none])

    def warn(self, message: str) -> None:
        self.err.print(Text.assemble(("warning: ", "yellow"), message))

    def progress(self, label: str, total: int | None) -> AbstractContextManager[Callable[[int], None]]:
        """A bar on stderr, if that is a terminal. Call what it gives with the amount done so far."""
        return progress_bar(self.err, label, total)


def _nearest_world() -> Path:
    """This folder, unless it is inside a world, as data/ is for someone who edits the tables."""
    with suppress(OSError):
        if not any(Path(name).exists() for name in ("lua", "data", "questengine.toml")):
            return next((up for up in Path.cwd().parents if (up / "questengine.toml").is_file()), Path())
    return Path()
