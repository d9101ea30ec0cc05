"""The steps taken so far. Undoing and reloading both replay them on an empty database."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from questengine.content.text import read_bytes
from questengine.engine.replies import Option, Reply
from questengine.tools.scenarios.expectations import verify
from questengine.tools.scenarios.lines import StepError, Word, joined, split
from questengine.tools.scenarios.names import Names
from questengine.tools.scenarios.runner import folder_of
from questengine.tools.scenarios.stage import Content, Stage, is_slip
from questengine.tools.scenarios.steps import LoadPlayer, Step
from questengine.tools.scenarios.transcript import fault_lines, outcome_lines, step_line
from questengine.tools.scenarios.verbs import parse

BY_ID = Names()


class Entry(Struct, frozen=True):
    line: str  # by IDs, so that renaming an NPC or a quest does not lose the path
    step: Step | None = None  # None for an expectation
    menu: list[Option] = []  # as it was before the step
    replies: list[Reply] = []
    player: int = 0
    automatic: bool = False

    @property
    def is_typed(self) -> bool:
        """Whether it is one of the steps that are numbered and can be undone."""
        return self.step is not None and not self.automatic

    @property
    def is_slip(self) -> bool:
        """Whether it was mistyped, and so did nothing."""
        return any(is_slip(reply.reason) and not reply.changes for reply in self.replies)

    def shown(self, names: Names) -> str:
        return step_line(self.step, names, self.menu) if self.step else self.line

    def outcome(self, names: Names) -> list[str]:
        if isinstance(self.step, LoadPlayer):  # its changes are the file's, not the world's doing
            return fault_lines(self.replies)
        return outcome_lines(self.replies, self.player, names)


class Difference(Struct, frozen=True):
    """How a step went in a replay, where that is not how it went before."""

    number: int
    step: str
    was: list[str]
    now: list[str]
    error: str = ""  # why it can no longer be taken


def is_eventful(creation: Reply) -> bool:
    """Whether creating a player did more than set the starting values."""
    more = [change for change in creation.changes if change.kind not in ("player", "var")]
    return bool(more or creation.messages or creation.effects or creation.failures or not creation.ok)


class Playtest:
    def __init__(
        self, content: Content, quietly: Callable[[], AbstractContextManager[object]] = nullcontext
    ) -> None:
        """Replays run inside `quietly`, since their logs and traces have been seen before."""
        self.content, self.quietly = content, quietly
        self.entries: list[Entry] = []
        self.waiting: list[Entry] = []  # what the last reload could not replay; the next one tries again
        self.files: dict[str, bytes] = {}  # exported players, by the name that a step gave
        self.folder: Path = folder_of(content.world)  # where such a name is looked up
        self.stage = self._new_stage()

    @property
    def steps_taken(self) -> int:
        return sum(entry.is_typed for entry in self.entries)

    def take(self, step: Step, automatic: bool = False) -> list[Reply]:
        try:
            entry = self._perform(step, automatic)
        except StepError:
            self.rebuild()  # a wait may have stopped half way
            raise
        self.entries.append(entry)
        if not entry.is_slip:
            self.waiting = []
        return entry.replies

    def expect(self, words: list[Word]) -> None:
        verify(self.stage, words[1:])
        self.entries.append(Entry(joined(words)))

    def undo(self, count: int = 1) -> list[Entry]:
        """Take back steps, with the expectations that follow them. Returns the steps, latest first."""
        typed = [at for at, entry in enumerate(self.entries) if entry.is_typed][-count:]
        undone = [self.entries[at] for at in reversed(typed)]
        if typed:
            self.entries, self.waiting = self.entries[: typed[0]], []
            self.rebuild()
        return undone

    def reload(self) -> list[Difference]:
        """Load the world afresh and replay. If it is broken, raise ContentError and change nothing."""
        with self.quietly():
            self.content = Content(self.content.world, self.content.observer)
        self.entries, self.waiting = self.entries + self.waiting, []
        return self.rebuild()

    def rebuild(self) -> list[Difference]:
        self.stage.close()
        self.stage = self._new_stage()
        replayed: list[Entry] = []  # kept apart until the end, so that Ctrl-C loses no step
        differences, number = [], 0
        with self.quietly():
            for old in self.entries:
                number += old.is_typed
                try:
                    new = self._again(old)
                except StepError as error:
                    was, now = error.expected.splitlines(), error.actual.splitlines()
                    differences.append(
                        Difference(number, old.shown(self.stage.names), was, now, error.message)
                    )
                    if old.step:
                        break
                    new = old
                replayed.append(new)
                if new.replies != old.replies:
                    differences += self._compare(number, old, new)
        self.entries, self.waiting = replayed, self.entries[len(replayed) :] + self.waiting
        return differences

    def close(self) -> None:
        self.stage.close()

    def _again(self, old: Entry) -> Entry:
        words = split(old.line)
        if old.step is None:
            verify(self.stage, words[1:])
            return old
        return replace(self._perform(parse(self.stage, words), old.automatic), line=old.line)

    def _compare(self, number: int, old: Entry, new: Entry) -> list[Difference]:
        names = self.stage.names
        was, now = ([line.removeprefix("expect ") for line in each.outcome(names)] for each in (old, new))
        gone, come = [line for line in was if line not in now], [line for line in now if line not in was]
        return [Difference(number, new.shown(names), gone, come)] if gone or come else []

    def _perform(self, step: Step, automatic: bool) -> Entry:
        menu = self.stage.menu()
        replies = self.stage.perform(step)
        return Entry(step_line(step, BY_ID, menu), step, menu, replies, self.stage.player, automatic)

    def _new_stage(self) -> Stage:
        stage = Stage(self.content, self._read)
        stage.reloads = False  # a saved file arrives by `reload`, which says what it changes
        return stage

    def _read(self, file: str) -> bytes:
        if file not in self.files:
            self.files[file] = read_bytes(self.folder / file, file)
        return self.files[file]
