"""What the prompt takes besides steps and views: undo, save, help and the like."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Final, NamedTuple

from rich.text import Text

from questengine.cli import render
from questengine.cli.play_views import VIEWS, counted
from questengine.tools.play.saving import path_for, save
from questengine.tools.scenarios.expectations import EXPECTATIONS
from questengine.tools.scenarios.lines import StepError, Word, Words
from questengine.tools.scenarios.runner import shown
from questengine.tools.scenarios.verbs import ALIASES, VERBS

if TYPE_CHECKING:
    from questengine.cli.play_table import Table

SHORT: Final = {"j": "journal", "u": "undo", "q": "quit", "exit": "quit", "?": "help", "look": "menu"}


class Control(NamedTuple):
    usage: str
    summary: str
    run: Callable[[Table, Words], None]


def _undo(table: Table, words: Words) -> None:
    count = words.first("the count").number() if words.left else 1
    words.end()
    _take_back(table, count)


def _reset(table: Table, words: Words) -> None:
    words.end()
    _take_back(table, len(table.playtest.entries) + 1)


def _take_back(table: Table, count: int) -> None:
    table.settle()
    playtest = table.playtest
    undone = playtest.undo(count)
    what = undone[0].shown(playtest.stage.names) if len(undone) == 1 else counted(len(undone), "step")
    table.tell(Text(f"Undone: {what}" if undone else "There is nothing to undo.", "cyan"))
    table.tell(*render.option_lines(playtest.stage.menu()))


def _steps(table: Table, _: Words) -> None:
    playtest, number = table.playtest, 0
    for at, entry in enumerate(playtest.entries + playtest.waiting):
        number += entry.is_typed
        label, note = number if entry.is_typed else "", " (not replayed)" * (at >= len(playtest.entries))
        table.tell(Text.assemble((f"{label:3} ", "dim"), entry.shown(playtest.stage.names), (note, "yellow")))


def _save(table: Table, words: Words) -> None:
    replacing = words.after("replace")
    name = words.phrase("the name").text
    path = path_for(table.cli.world, name)
    file = shown(path, table.cli.world)
    if path.exists() and replacing is None and path not in table.saved:
        raise StepError(f"{file} already exists", f"pick another name, or type: save {name} replace")
    table.settle()
    result = save(table.playtest, path)
    table.saved.add(path)
    if result.failure:
        table.tell(Text(f"Saved {file}. It fails for now:", "yellow"), Text(result.failure.explain(file)))
    else:
        held = f"{counted(result.steps, 'step')} and {counted(result.expectations, 'expectation')}"
        table.tell(Text(f"Saved {file}: {held}. `questengine test` runs it.", "cyan"))


def _reload(table: Table, _: Words) -> None:
    table.reload(table.watcher.changed())


def _trace(table: Table, words: Words) -> None:
    table.cli.trace = words.left != [Word("off")] if words.left else not table.cli.trace
    table.tell(Text(f"Tracing is {'on' if table.cli.trace else 'off'}.", "cyan"))


def _help(table: Table, words: Words) -> None:
    topic = words.first("the topic").keyword if words.left else ""
    topic = {**ALIASES, **SHORT}.get(topic, topic)
    sections: dict[str, Mapping[str, Any]] = {"Steps": VERBS, "Views": VIEWS, "The playtest": CONTROLS}
    if topic == "expect":
        sections = {"Expectations; `expect no ...` says the opposite": EXPECTATIONS}
    elif found := {title: {topic: verbs[topic]} for title, verbs in sections.items() if topic in verbs}:
        sections = dict(found)
    else:
        table.tell(Text("Type an option's number to pick it. NPCs, quests and items go by name or ID."))
    for title, verbs in sections.items():
        table.tell(Text(title, "bold"))
        table.tell(*(Text.assemble((f"  {v.usage:35}", "cyan"), f"  {v.summary}") for v in verbs.values()))


def _quit(table: Table, _: Words) -> None:
    table.finished = True


_TABLE: Final = [
    Control("undo [COUNT]", "take back steps", _undo),
    Control("reset", "take back every step", _reset),
    Control("steps", "the steps so far", _steps),
    Control("save NAME [replace]", "write scenarios/NAME.scenario", _save),
    Control("reload", "load the files again; saving one does it too", _reload),
    Control("trace [on|off]", "show each function that scripts call", _trace),
    Control("help [WORD]", "`help expect` lists the expectations", _help),
    Control("quit", "leave; so does Ctrl-D", _quit),
]
CONTROLS: Final[Mapping[str, Control]] = {control.usage.split()[0]: control for control in _TABLE}
