"""The terminal. Whatever a name, a script or a log holds reaches it as text."""

import io
import json
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, Final

import msgspec
from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

# Control characters but tab and newline, those that reorder a line, and halves of characters.
UNSAFE: Final = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def visible(text: str) -> str:
    """The text with each character that a terminal would obey spelled out, as in `\\x1b`."""
    return UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode("ascii"), text)


def one_line(text: str) -> str:
    """For a name in a list, where a line break would pass for another row."""
    return visible(text).replace("\n", "\\n").replace("\t", "\\t")


class TextConsole(Console):
    """Reads no markup and passes on no escapes. For a style, print a `rich.text.Text`."""

    def __init__(self, **options: Any) -> None:
        super().__init__(markup=False, emoji=False, highlight=False, soft_wrap=True, **options)

    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else Segment(visible(segment.text), segment.style)

    def lines(self, lines: Iterable[str]) -> None:
        """Unstyled lines, fast enough for a million."""
        self.file.writelines(f"{visible(line)}\n" for line in lines)

    def texts(self, texts: Iterable[RenderableType]) -> None:
        """Print each on a line. Rich takes a while over a line, so it is asked only where styles show."""
        for text in texts:
            if isinstance(text, str | Text) and not self.is_terminal:
                self.lines([str(text)])
            else:
                self.print(text)

    def aside(self, text: Text) -> None:
        """A line of log or trace. It comes from inside a command, which a closed pipe must not fail."""
        with suppress(OSError):
            self.texts([text])

    def json(self, data: object) -> None:
        """One document. It may hold msgspec structs and paths."""
        self.file.write(f"{self._encode(data, 2 if self.is_terminal else None)}\n")

    def json_array(self, rows: Iterator[object]) -> None:
        separator = "["
        while page := list(islice(rows, 1000)):
            self.file.write(separator + self._encode(page, None)[1:-1])
            separator = ", "
        self.file.write("[]\n" if separator == "[" else "]\n")

    def _encode(self, data: object, indent: int | None) -> str:
        plain = msgspec.to_builtins(data, enc_hook=str)
        text = json.dumps(plain, ensure_ascii=self.encoding != "utf-8", indent=indent)
        return UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)

    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


def tolerate_any_text() -> None:
    """A legacy code page gets an escape for each character that it lacks."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed, or under pythonw
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


@contextmanager
def progress_bar(console: Console, label: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Gives a function that takes how much is done so far. Only a terminal shows anything."""
    if not (console.is_terminal and console.file.isatty()):
        yield lambda _: None
        return
    from rich import progress

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(
        *columns, console=console, transient=True, refresh_per_second=5, redirect_stdout=False
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
