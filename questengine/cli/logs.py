"""Scripts' `print`, and warnings, on stderr."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from rich.text import Text

from questengine.cli.console import TextConsole
from questengine.cli.failures import is_debugging

ENGINE, SCRIPT = logging.getLogger("questengine"), logging.getLogger("questengine.script")
STYLES = {"warning": "yellow", "error": "bold red"}


class ConsoleLog(logging.Handler):
    def __init__(self, console: TextConsole) -> None:
        super().__init__()
        self._console = console
        self._held: list[logging.LogRecord] | None = None
        self.muted = False

    def emit(self, record: logging.LogRecord) -> None:
        if self._held is not None and record.name == ENGINE.name:
            self._held.append(record)
        # What a plugin raised is in the reply too, without the Python traceback.
        elif not self.muted and (is_debugging() or not record.exc_info):
            level = record.levelname.lower()
            label = (f"{level}: ", STYLES[level]) if level in STYLES else ""
            self._console.aside(Text.assemble(label, self.format(record)))

    @contextmanager
    def attached(self) -> Iterator[None]:
        level = SCRIPT.level
        SCRIPT.setLevel(logging.INFO)
        ENGINE.addHandler(self)
        try:
            yield
        finally:
            ENGINE.removeHandler(self)
            SCRIPT.setLevel(level)

    @contextmanager
    def silenced(self) -> Iterator[None]:
        """Shows nothing, and spares scripts the cost of printing."""
        level, muted = SCRIPT.level, self.muted
        SCRIPT.setLevel(logging.CRITICAL)
        self.muted = True
        try:
            yield
        finally:
            SCRIPT.setLevel(level)
            self.muted = muted

    @contextmanager
    def without_repeats(self) -> Iterator[list[str]]:
        """Holds the engine's own records back, then drops those that end in a detail put in the list."""
        shown: list[str] = []
        held = self._held = []
        try:
            yield shown
        finally:
            self._held = None
            for record in held:
                if not record.getMessage().endswith(tuple(filter(None, shown))):
                    self.emit(record)
