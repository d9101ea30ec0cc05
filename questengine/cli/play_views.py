"""What a playtest shows when asked. None of it changes anything."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Final
from zoneinfo import ZoneInfo

from rich.text import Text

from questengine.cli import render
from questengine.cli.console import one_line
from questengine.engine.commands import Report
from questengine.tools.play.hints import as_typed, next_steps
from questengine.tools.play.playtest import Difference, Playtest
from questengine.tools.scenarios.arguments import Verb, known_quest
from questengine.tools.scenarios.lines import Words, fold
from questengine.tools.scenarios.names import Directory
from questengine.tools.scenarios.stage import Stage
from questengine.tools.words import word_of

View = list[Text]


def status(playtest: Playtest) -> str:
    taken = playtest.steps_taken
    return f" {clock(playtest.stage)}  |  {counted(taken, 'step')}  |  help, undo, save NAME, quit"


def clock(stage: Stage) -> str:
    zone = ZoneInfo(stage.content.game.catalogue.settings.timezone)
    return f"{datetime.fromtimestamp(stage.now, zone):%a %Y-%m-%d %H:%M:%S %Z}"


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (count != 1)}"


def difference_lines(difference: Difference) -> Iterator[Text]:
    what = f"no longer works: {difference.error}" if difference.error else "now goes differently"
    place = f"Step {difference.number}" if difference.number else "The start"
    yield Text(f"{place} ({difference.step}) {what}", "bold yellow")
    yield from (Text(f"  was: {line}", "red") for line in difference.was)
    yield from (Text(f"  now: {line}", "green") for line in difference.now)


def _or(lines: Iterable[str], nothing: str) -> View:
    return [Text(one_line(line)) for line in lines] or [Text(nothing)]


def _holding(directory: Directory, words: Words) -> dict[int, str]:
    part = fold(words.phrase("the text").text) if words.left else ""
    return {key: name for key, name in directory.names.items() if part in fold(f"{key} {name}")}


def _npcs(stage: Stage, words: Words, marked: bool = False) -> View:
    npcs = _holding(stage.names.npcs, words)
    marks, names = stage.engine.markers(stage.player, npcs), render.Names(stage.engine)
    lines = (f"{mark or ' '} {names.npc(npc)}" for npc, mark in marks.items() if mark or not marked)
    return _or(lines, "Nobody has a marker." if marked else "No NPCs.")


def _quests(stage: Stage, words: Words) -> View:
    taken, names = stage.engine.player(stage.player).quests, render.Names(stage.engine)
    known = Directory("quest", {**dict.fromkeys(taken, ""), **stage.names.quests.names})
    states = {quest: taken[quest].state if quest in taken else "none" for quest in _holding(known, words)}
    return _or((f"{state:6} {names.quest(quest)}" for quest, state in sorted(states.items())), "No quests.")


def _items(stage: Stage, words: Words) -> View:
    return _or(map(render.Names(stage.engine).item, _holding(stage.names.items, words)), "No items.")


def _journal(stage: Stage, _: Words) -> View:
    lines: View = []
    names = render.Names(stage.engine)
    for entry in stage.engine.journal(stage.player):
        lines += render.journal_lines([entry], names)
        lines += (Text(f"  Try: {as_typed(stage, step)}", "dim") for step in next_steps(stage, entry))
    return lines or list(render.journal_lines([], names))


def _triggers(stage: Stage, _: Words) -> View:
    lines = (
        f"{as_typed(stage, Report(stage.player, each.kind, target))}  # event {each.event}, {each.source}"
        for each in stage.engine.catalogue.triggers
        for target in each.targets or (0,)
    )
    return _or(lines, "No triggers.")


def _bag(stage: Stage, _: Words) -> View:
    items, names = stage.engine.player(stage.player).items, render.Names(stage.engine)
    return _or((f"{count} x {names.item(item)}" for item, count in items.items()), "The bag is empty.")


def _vars(stage: Stage, _: Words) -> View:
    variables = stage.engine.player(stage.player).vars
    return _or((f"{name} = {word_of(value)}" for name, value in variables.items()), "No variables.")


def _why(stage: Stage, words: Words) -> View:
    verdicts = stage.engine.conditions(stage.player, known_quest(stage, words))
    return [Text.assemble(render.tick(each.met), each.text) for each in verdicts] or [
        Text("It has no conditions.")
    ]


def _menu(stage: Stage, _: Words) -> View:
    return list(render.option_lines(stage.menu())) or [Text("No menu is open.")]


def _players(stage: Stage, _: Words) -> View:
    players = stage.players.items()
    return _or(
        (f"{'>' if key == stage.player else ' '} {name} ({key})" for key, name in players), "No players."
    )


def _outbox(stage: Stage, _: Words) -> View:
    lines = (f"{each.id}: player {each.player}: {render.effect_call(each)}" for each in stage.engine.outbox())
    return _or(lines, "The outbox is empty.")


def _time(stage: Stage, _: Words) -> View:
    lines = [clock(stage)]
    for timer in sorted(stage.engine.player(stage.player).timers, key=lambda timer: timer.due):
        what = (
            f"event {timer.event}"
            if timer.event
            else f"{render.Names(stage.engine).quest(timer.quest)} fails"
        )
        lines.append(f"  {render.moment(timer.due)}: {what}")
    return _or(lines, "")


_TABLE: Final[list[Verb[View]]] = [
    Verb("npcs [TEXT]", "the NPCs, with their ! and ?", _npcs),
    Verb("markers", "only those with a ! or ?", lambda stage, words: _npcs(stage, words, marked=True)),
    Verb("quests [TEXT]", "the quests, with their states", _quests),
    Verb("items [TEXT]", "the world's items", _items),
    Verb("journal", "the quests in progress, and what to type for each", _journal),
    Verb("triggers", "the reports that run events", _triggers),
    Verb("why QUEST", "each condition, met or not", _why),
    Verb("bag", "the player's items", _bag),
    Verb("vars", "the player's variables", _vars),
    Verb("menu", "the open menu", _menu),
    Verb("players", "who is in the playtest", _players),
    Verb("outbox", "the effects not yet acknowledged", _outbox),
    Verb("time", "the clock and the player's timers", _time),
]
VIEWS: Final[Mapping[str, Verb[View]]] = {verb.usage.split()[0]: verb for verb in _TABLE}
