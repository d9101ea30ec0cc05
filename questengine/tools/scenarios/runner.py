"""Finding scenario files and running them."""

import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Final

from msgspec import Struct

from questengine.content.text import entry_named, hidden_extension, read_bytes, read_text
from questengine.engine.replies import Failure, Reply
from questengine.problems import ContentError
from questengine.tools.scenarios.expectations import fault_words, verify
from questengine.tools.scenarios.lines import StepError, Word, quote, split
from questengine.tools.scenarios.stage import Content, Stage
from questengine.tools.scenarios.verbs import opening, parse

FOLDER: Final = "scenarios"
SUFFIX: Final = ".scenario"


class Miss(Struct, frozen=True):
    """Where a scenario stopped, and why."""

    line: int
    source: str
    message: str
    expected: str = ""
    actual: str = ""
    help: str = ""

    def explain(self, file: str) -> str:
        parts = [f"{file}:{self.line}: {self.message}" if self.line else f"{file}: {self.message}"]
        parts += [f"    {self.source}"] * bool(self.source)
        width = len("expected:") if self.expected else 0
        for title, text in (("expected:", self.expected), ("actual:", self.actual), ("help:", self.help)):
            parts += [f"  {'' if at else title:{width}} {line}" for at, line in enumerate(text.splitlines())]
        return "\n".join(parts)


class Result(Struct, frozen=True):
    file: str
    ok: bool
    steps: int
    expectations: int
    seconds: float
    failure: Miss | None = None


class Stopped(Exception):
    def __init__(self, line: int, source: str, error: StepError) -> None:
        super().__init__(error.message)
        source = source.strip() if len(source) < 400 else source[:400].strip() + "..."
        self.miss = Miss(line, source, error.message, error.expected, error.actual, error.advice)


def find(folders: Iterable[Path]) -> list[Path]:
    """The scenarios under these folders. One that an editor saved as .txt is found, and fails."""
    return [
        path
        for folder in folders
        for path in sorted(folder.rglob("*"))
        if is_scenario(path) and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]


def is_scenario(path: Path) -> bool:
    name = path.name.lower()
    return name.endswith((SUFFIX, SUFFIX + ".txt")) and not name.startswith((".", "~$")) and not path.is_dir()


def folder_of(world: Path) -> Path:
    return entry_named(world, FOLDER) or world / FOLDER


def shown(path: Path, world: Path) -> str:
    inside = path.resolve().is_relative_to(world.resolve())
    return (path.resolve().relative_to(world.resolve()) if inside else path).as_posix()


def read_lines(path: Path, file: str) -> Iterator[tuple[int, str, list[Word]]]:
    """Each line that says something: its number, text and words. Raises Stopped."""
    try:
        if path.name.lower().endswith(SUFFIX + ".txt"):
            raise hidden_extension(file)
        text = read_text(path, file)
    except ContentError as error:
        problem = error.problems[0]
        raise Stopped(problem.line, "", StepError(problem.message, problem.help)) from None
    for number, line in enumerate(text.split("\n"), 1):
        try:
            words = split(line)
        except StepError as error:
            raise Stopped(number, line, error) from None
        if words:
            yield number, line, words


def run_scenario(
    content: Content, path: Path, restarts: bool = False, watch: Callable[[Reply], None] | None = None
) -> Result:
    """Run one file from an empty database. With `restarts`, the engine restarts after every step."""
    file, started, miss = shown(path, content.world), time.perf_counter(), None
    with Stage(content, lambda name: read_bytes(path.parent / name, name)) as stage:
        run = _Run(stage, restarts, watch)
        try:
            run.through(read_lines(path, file))
        except Stopped as stopped:
            miss = stopped.miss
    return Result(file, miss is None, run.steps, run.expectations, time.perf_counter() - started, miss)


class _Run:
    def __init__(self, stage: Stage, restarts: bool, watch: Callable[[Reply], None] | None) -> None:
        self._stage, self._restarts, self._watch = stage, restarts, watch
        self._last_step = (0, "")
        self.steps = self.expectations = 0

    def through(self, lines: Iterable[tuple[int, str, list[Word]]]) -> None:
        for number, line, words in lines:
            try:
                self._line(number, line, words)
            except StepError as error:
                if words[0].keyword == "expect" and not {"refused", "failure"} & {
                    w.keyword for w in words[:3]
                }:
                    self._settle()  # the refusal is the cause, and this only its symptom
                raise Stopped(number, line, error) from None
        self._settle()
        if not self.steps and not self.expectations:
            raise Stopped(0, "", StepError("the file has no steps", "write some, or delete it"))

    def _line(self, number: int, line: str, words: list[Word]) -> None:
        stage = self._stage
        if first := opening(stage, words):
            self._settle()
            self._note(stage.perform(first), number, line)
        if words[0].keyword == "expect":
            verify(stage, words[1:])
            self.expectations += 1
            return
        self._settle()
        self._note(stage.perform(parse(stage, words)), number, line)
        self.steps += 1

    def _note(self, replies: list[Reply], number: int, line: str) -> None:
        self._last_step = (number, line)
        for reply in replies:
            if self._watch:
                self._watch(reply)
        if self._restarts:
            self._stage.restart()

    def _settle(self) -> None:
        """Fail if the last step went wrong and no expectation has said so."""
        for fault in self._stage.unexpected:
            raise Stopped(*self._last_step, unexpected(fault))


def unexpected(fault: Failure) -> StepError:
    what = "a script broke" if fault.reason == "script_error" else "the step was refused"
    message = f"{fault.step} failed" if fault.step else what
    detail = fault.detail if "\n" in fault.detail else quote(fault.detail)
    advice = f"if that is meant, add this line after it: expect {fault_words(fault)}"
    return StepError(message, advice, "the step succeeds", f"{fault_words(fault)} {detail}")
