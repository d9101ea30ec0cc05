"""Replies and journals, as lines in a designer's words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Final

from rich.color import Color, ColorParseError
from rich.style import Style
from rich.text import Text

from questengine.cli.console import one_line
from questengine.rules import markup
from questengine.tools.words import word_of

if TYPE_CHECKING:
    from questengine import Change, Effect, Engine, JournalEntry, Option, Reply, Span
    from questengine.script.observer import Call

SPAN_STYLES: Final = {"b": "bold", "i": "italic", "u": "underline", "s": "strike"}
LINK: Final = "underline cyan"
STATES: Final = {
    "active": "accepted",
    "ready": "ready to hand in",
    "done": "handed in",
    "failed": "failed",
}


class Names:
    """A thing's name and ID, as in `Potato (300)`, or `item 300` where it has no name."""

    def __init__(self, engine: Engine | None) -> None:
        from questengine.content import Catalogue

        self._engine = engine
        self._tables = engine.catalogue if engine else Catalogue()

    def quest(self, quest: int) -> str:
        row = self._tables.quests.get(quest)
        return _named("quest", quest, row.name if row else "")

    def item(self, item: int) -> str:
        row = (self._tables.items or {}).get(item)
        return _named("item", item, row.name if row else "")

    def npc(self, npc: int) -> str:
        return _named("NPC", npc, self._engine.npc_name(npc) if self._engine else "")

    def instance(self, instance: int) -> str:
        row = self._tables.instances.get(instance)
        return _named("instance", instance, row.name if row else "")

    def progress(self, quest: int, key: str, count: int) -> str:
        row = self._tables.quests.get(quest)
        goal = next((f"/{goal.count}" for goal in (row.objectives if row else ()) if goal.key == key), "")
        return f"{key} {count}{goal}"


def styled(text: str, spans: Iterable[Span] = (), style: str = "") -> Text:
    """Text with the styles of its spans."""
    # Text would drop these, and so shift the spans.
    shown = Text(re.sub("[\a\b\v\f\r]", " ", text), style)
    for span in spans:
        shown.stylize(_style(span), span.start, span.end)
    return shown


def reply_lines(
    reply: Reply, names: Names, player: int = 0, speaker: str = "", abandoned: int = 0
) -> Iterator[Text]:
    """All of a reply. What concerns anyone but `player` says whom.

    A quest that is given up is stored as failed, so `abandoned` says which was.
    """

    def whose(other: int) -> str:
        return f"player {other}: " if other not in (0, player) else ""

    for message in reply.messages:
        label = whose(message.player) or (f"{speaker}: " if speaker and message.kind == "say" else "")
        words = styled(message.text, message.spans, "red" if message.kind == "error" else "")
        yield Text.assemble((label, "bold"), words)
    for change in reply.changes:
        if (change.player, change.kind, change.id, change.new) == (player, "quest", abandoned, "failed"):
            yield Text(f"* {names.quest(abandoned)}: abandoned", "green")
        elif told := describe(change, names):
            yield Text(f"* {'' if change.kind == 'player' else whose(change.player)}{told}", "green")
    for effect in reply.effects:
        yield Text(f"* {whose(effect.player)}effect {effect.id}: {effect_call(effect)}", "magenta")
    for failure in reply.failures:
        yield Text.assemble((f"{whose(failure.player)}{failure.step} was undone: ", "yellow"), failure.detail)
    if reply.values:
        yield Text(", ".join(map(word_of, reply.values)))
    for other, options in reply.menus.items():
        if options and whose(other):
            yield Text(f"{whose(other)}a menu opens", "bold")
        yield from option_lines(options)
    if not reply.ok:
        label = "script error" if reply.reason == "script_error" else f"refused ({reply.reason})"
        yield Text.assemble((f"{label}: ", "bold red"), reply.detail)


def option_lines(options: Sequence[Option]) -> Iterator[Text]:
    for number, option in enumerate(options, 1):
        note = " (answer with text)" if option.asks else ""
        yield Text.assemble((f"  {number}. ", "bold cyan"), styled(option.label, option.spans), (note, "dim"))


def journal_lines(journal: Sequence[JournalEntry], names: Names) -> Iterator[Text]:
    if not journal:
        yield Text("No quests in progress.")
    for entry in journal:
        ready = entry.state == "ready"
        notes = [STATES["ready"] if ready else entry.state, *["current mission"] * entry.current]
        if entry.deadline:
            notes.append(f"fails at {moment(entry.deadline)}")
        title = one_line(entry.name) + f" ({entry.quest})" * (entry.name != f"Quest {entry.quest}")
        yield Text.assemble((title, "bold"), (f": {', '.join(notes)}", "green" if ready else ""))
        if entry.description:
            yield Text.assemble("  ", styled(entry.description, entry.spans))
        for goal in entry.objectives:
            count = f" {goal.progress}/{goal.count}{' (optional)' * goal.optional}"
            yield Text.assemble("  ", tick(goal.progress >= goal.count), styled(goal.text, goal.spans), count)
        if ready and entry.enders:
            yield Text(f"  Hand in to {' or '.join(map(names.npc, entry.enders))}.")


def describe(change: Change, names: Names) -> str:
    """One change in a few words, or "" for one that the other lines already tell."""
    subject, old, new = change.id or 0, change.old, change.new
    match change.kind:
        case "quest":
            state = "no longer ready" if (old, new) == ("ready", "active") else STATES.get(new, new)
            if new == "ready" and old != "active":
                state = f"accepted, and {state}"
            return f"{names.quest(subject)}: {state}"
        case "progress":
            return f"{names.quest(subject)}: {names.progress(subject, change.key or '', new)}"
        case "item":
            return f"{'gained' if new > old else 'lost'} {abs(new - old)} x {names.item(subject)}, now {new}"
        case "slot":
            return f"{names.quest(subject)}: its item is {names.item(new)}" if new else ""
        case "mission":
            return f"the current mission is {names.quest(new)}" if new else ""
        case "var" | "world_var" | "instance_var":
            if word_of(old) == word_of(new):
                return ""
            owner = {"var": "", "world_var": "world: ", "instance_var": f"run {subject}: "}[change.kind]
            was = "" if old is None else f" (was {word_of(old)})"
            return f"{owner}{one_line(change.key or '')} = {word_of(new)}{was}"
        case "timer":
            return f"timer {subject} is due at {moment(new)}" if new else f"timer {subject} ended"
        case "player":
            return f"player {subject} {'deleted' if new is None else 'created'}: {one_line(new or old or '')}"
        case "instance":
            return f"entered run {new}" if new else f"left run {old}"
        case "instance_run":
            return f"run {subject} of {names.instance(new or old)} {'opened' if new else 'closed'}"
        case "desc":
            return ""
    return f"{change.kind} = {word_of(new)}"


def effect_call(effect: Effect) -> str:
    return f"{one_line(effect.name)}({', '.join(map(word_of, effect.args))})"


def call_line(call: Call) -> Text:
    results = f" -> {', '.join(map(word_of, call.results))}" if call.results else ""
    ending = (f" failed: {call.error}", "red") if call.error else results
    return Text.assemble(
        (f"{call.place}: ", "dim"), f"{call.function}({', '.join(map(word_of, call.args))})", ending
    )


def tick(met: bool) -> Text:
    return Text("[x] ", "green") if met else Text("[ ] ", "yellow")


def moment(seconds: float) -> str:
    try:
        return f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC"
    except (ValueError, OverflowError, OSError):
        return f"Unix time {seconds:.0f}"


def _named(kind: str, number: int, name: str) -> str:
    return f"{one_line(markup.render(name)[0])} ({number})" if name else f"{kind} {number}"


def _style(span: Span) -> Style | str:
    if span.style == "color":
        try:
            return Style(color=Color.parse(span.value))
        except ColorParseError:  # a colour that only the game knows
            return ""
    return LINK if span.style in ("link", "goto") else SPAN_STYLES.get(span.style, "")
