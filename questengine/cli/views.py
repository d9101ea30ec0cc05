"""What the reads give, as lines."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Final

from rich.text import Text

from questengine.cli.console import one_line
from questengine.cli.render import Names, moment, tick
from questengine.tools.words import word_of

if TYPE_CHECKING:
    from questengine import Snapshot
    from questengine.content import Catalogue
    from questengine.engine.reads import QuestStanding, Verdict

MARKERS: Final = {"!": "has a quest to give", "?": "waits for the player", "": "has nothing"}


def snapshot_lines(player: Snapshot, names: Names) -> Iterator[Text]:
    yield Text(f"{one_line(player.name)} (player {player.id})", "bold")
    if player.mission:
        yield Text(f"Current mission: {names.quest(player.mission)}")
    if player.desc:
        yield Text(f"Description: {one_line(player.desc)}")
    if player.instance:
        yield Text(f"In instance run {player.instance}")
    sections = {
        "Quests": [_standing(quest, run, names) for quest, run in player.quests.items()],
        "Bag": [f"{count} x {names.item(item)}" for item, count in player.items.items()],
        "Variables": [f"{one_line(name)} = {word_of(value)}" for name, value in player.vars.items()],
        "Timers": [
            f"{timer.handle}: "
            + (f"event {timer.event}" if timer.event else f"{names.quest(timer.quest)} fails")
            + f" at {moment(timer.due)}"
            for timer in player.timers
        ],
    }
    for title, rows in sections.items():
        if rows:
            yield Text.assemble((title, "bold"), *(f"\n  {row}" for row in rows))


def verdict_lines(quest: str, handing_in: bool, verdicts: Sequence[Verdict]) -> Iterator[Text]:
    possible = all(verdict.met for verdict in verdicts)
    step = f"{'can' if possible else 'cannot'} be {'handed in' if handing_in else 'accepted'}"
    yield Text.assemble((quest, "bold"), (f" {step}", "green" if possible else "yellow"))
    for verdict in verdicts:
        yield Text.assemble("  ", tick(verdict.met), verdict.text)


def marker_lines(markers: Mapping[int, str], names: Names) -> Iterator[Text]:
    for npc, marker in markers.items():
        yield Text.assemble((f"{marker:1} ", "bold yellow"), f"{names.npc(npc)} {MARKERS[marker]}")


def quest_npcs(tables: Catalogue) -> list[int]:
    """Every NPC that can have a marker."""
    goals = (goal for quest in tables.quests.values() for goal in quest.objectives if goal.kind == "talk")
    return sorted({*tables.given_by, *tables.ended_by, *(npc for goal in goals for npc in goal.targets)})


def _standing(quest: int, run: QuestStanding, names: Names) -> str:
    notes = [run.state]
    if run.state in ("active", "ready"):
        notes += (names.progress(quest, key, count) for key, count in run.progress.items())
    if run.item:
        notes.append(f"its item is {names.item(run.item)}")
    if run.completions:
        notes.append(f"handed in {run.completions:,} time{'s' * (run.completions != 1)}")
    return f"{names.quest(quest)}: {', '.join(notes)}"
