"""Where a playtest's lines come from: a prompt with history and completion, or a pipe."""

import asyncio
import io
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Final

import webencodings
from prompt_toolkit import PromptSession
from prompt_toolkit.application import in_terminal
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from rich.text import Text

from questengine.cli.console import one_line
from questengine.cli.play_table import Table
from questengine.cli.play_views import status
from questengine.tools.play.completion import suggest

LOOK_EVERY: Final = 0.25  # seconds
WELCOME: Final = (
    "A playtest on a scratch database. Try `npcs`, then `click NAME`. Tab completes; `help` lists all."
)


def piped(table: Table) -> None:
    """Lines run as they arrive, and are echoed, so that the output reads as a transcript."""
    lines = _lines_of_stdin()
    table.ask = lambda: next(lines, None)
    for line in lines:
        table.reload_if_saved()
        table.enter(line, echo=True)
        sys.stdout.flush()
        if table.finished:
            break


def prompted(table: Table, history: Path) -> None:
    session: PromptSession[str] = PromptSession(
        lambda: one_line(table.prompt),
        history=_history(history),
        completer=_Completer(table),
        complete_while_typing=False,
        auto_suggest=AutoSuggestFromHistory(),
        bottom_toolbar=lambda: one_line(status(table.playtest)),
    )

    def ask() -> str | None:
        with suppress(EOFError, KeyboardInterrupt):
            return PromptSession[str]("answer: ").prompt()
        return None

    async def watch() -> None:
        while True:
            await asyncio.sleep(LOOK_EVERY)
            if saved := table.watcher.changed(once_still=True):
                async with in_terminal():
                    table.reload(saved)

    def start_watching() -> None:
        session.app.create_background_task(watch())

    table.ask = ask
    table.tell(Text(WELCOME, "dim"))
    while not table.finished:
        try:
            typed = session.prompt(pre_run=start_watching)
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
        try:
            table.reload_if_saved()
            for line in typed.splitlines():  # a paste may hold several
                table.enter(line)
        except KeyboardInterrupt:
            table.playtest.rebuild()
            table.tell(Text("Interrupted: that step was not taken.", "yellow"))


class _Completer(Completer):
    def __init__(self, table: Table) -> None:
        self._table = table

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        for each in suggest(
            self._table.playtest.stage, document.current_line_before_cursor, self._table.verbs
        ):
            yield Completion(each.text, -each.replaces, display_meta=one_line(each.note))


def _history(path: Path) -> History:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(path)


def _lines_of_stdin() -> Iterator[str]:
    """UTF-8, unless a byte-order mark says otherwise, as it may from PowerShell."""
    if not isinstance(sys.stdin, io.TextIOWrapper):
        yield from (line.rstrip("\r\n") for line in sys.stdin)
        return
    decoder, rest = webencodings.IncrementalDecoder("utf-8"), ""
    for chunk in sys.stdin.buffer:
        *lines, rest = (rest + decoder.decode(chunk)).split("\n")
        yield from (line.removesuffix("\r") for line in lines)
    yield from (rest + decoder.decode(b"", final=True)).splitlines()
