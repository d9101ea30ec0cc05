"""A playtest, one line at a time: do what the line says, and show what came of it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from rich.text import Text

from questengine.cli import render
from questengine.cli.console import one_line
from questengine.cli.invocation import Invocation
from questengine.cli.play_controls import CONTROLS, SHORT
from questengine.cli.play_views import VIEWS, clock, counted, difference_lines
from questengine.engine.commands import CallNpc, Choose, Click
from questengine.engine.replies import Reply
from questengine.errors import NotFound
from questengine.problems import ContentError
from questengine.script.observer import Call, Observer
from questengine.tools.play.playtest import Playtest, is_eventful
from questengine.tools.play.watching import Watcher
from questengine.tools.scenarios import steps
from questengine.tools.scenarios.lines import StepError, Word, Words, split
from questengine.tools.scenarios.names import labelled
from questengine.tools.scenarios.runner import Miss, Stopped, read_lines, shown, unexpected
from questengine.tools.scenarios.stage import Content, faults
from questengine.tools.scenarios.verbs import is_verb, opening, parse

SHOWN_OF_A_WAIT = 20  # lines, at each end: a repeating timer makes thousands
SHELL_COMMANDS = ("check", "test", "explore", "graph")


class Table:
    def __init__(self, cli: Invocation) -> None:
        self.cli, self.watcher = cli, Watcher(cli.world)
        self.playtest = Playtest(Content(cli.world, Observer(self._trace)), self._quietly)
        self.ask: Callable[[], str | None] = lambda: None  # gets the answer to a question
        self.verbs = {name: verb.summary for verbs in (VIEWS, CONTROLS) for name, verb in verbs.items()}
        self.verbs["expect"] = "check something, and keep the check"
        self.records: list[dict[str, Any]] = []  # for --json
        self.saved: set[Path] = set()
        self.ok, self.finished = True, False
        self._unsettled = False

    @property
    def prompt(self) -> str:
        stage = self.playtest.stage
        return f"{stage.players.get(stage.player) or steps.default_name(stage.player)}> "

    def enter(self, line: str, echo: bool = False) -> None:
        try:
            if line.strip():
                self._begin(line, echo)
                if "\ufffd" in line:
                    raise StepError("the line is not UTF-8 text", "save the input as UTF-8")
                self._do(split(line), loosely=True)
        except NotFound as error:
            self._fail(Miss(0, "", error.detail), "error")
        except StepError as error:
            self._fail(Miss(0, "", error.message, error.expected, error.actual, error.advice), "error")

    def play_file(self, path: Path) -> None:
        """Play a scenario, and stay where it ends or first fails."""
        file, self.playtest.folder = shown(path, self.cli.world), path.parent
        last_step = 0
        try:
            for number, line, words in read_lines(path, file):
                if words[0].keyword != "expect":
                    self._stop_if_refused(last_step)
                    last_step = number
                self._begin(line, echo=True)
                try:
                    self._do(words, loosely=False)
                except StepError as error:
                    raise Stopped(number, "", error) from None
            self._stop_if_refused(last_step)
        except Stopped as stopped:
            self._fail(stopped.miss, file)

    def take(self, step: steps.Step, automatic: bool = False) -> None:
        self.settle()
        with self.cli.log.without_repeats() as told:
            replies = self.playtest.take(step, automatic)
            told += [fault.detail for fault in faults(replies)]
        self._unsettled = bool(replies)
        if self.cli.json and self.records:
            self.records[-1]["replies"] += [reply.to_dict() for reply in replies]
        lines = [line for reply in replies for line in self._reply_lines(reply, step)]
        if isinstance(step, steps.Switch) and automatic and not any(map(is_eventful, replies)):
            lines = []
        elif isinstance(step, steps.LoadPlayer) and not faults(replies):
            lines = [Text("Playing as a copy: `journal`, `bag` and `vars` show where they stand.", "cyan")]
        if isinstance(step, steps.Wait) and len(lines) > 3 * SHOWN_OF_A_WAIT and not faults(replies):
            gap = Text(f"... {len(lines) - 2 * SHOWN_OF_A_WAIT:,} more lines ...", "dim")
            lines[SHOWN_OF_A_WAIT:-SHOWN_OF_A_WAIT] = [gap]
        if isinstance(step, steps.Wait | steps.Skip | steps.SetClock):
            lines.append(Text(f"It is {clock(self.playtest.stage)}.", "dim"))
        elif isinstance(step, steps.Switch) and not replies:
            lines += render.option_lines(self.playtest.stage.menu())
        elif replies and not lines and not automatic:
            lines.append(Text("Nothing to see.", "dim"))
        self.tell(*lines)

    def settle(self) -> None:
        """A refusal that no expectation has claimed shows in the exit code."""
        if self._unsettled and self.playtest.stage.unexpected:
            self.ok = False
        self._unsettled = False

    def reload_if_saved(self) -> None:
        if saved := self.watcher.changed():
            self.reload(saved)

    def reload(self, saved: list[str]) -> None:
        self.settle()
        files = ", ".join(saved) if 0 < len(saved) < 4 else "the world"
        try:
            differences = self.playtest.reload()
        except ContentError as error:
            self.ok = False
            self.tell(*(Text(str(problem), "red") for problem in error.problems))
            self.tell(Text("Not reloaded: the playtest goes on with the last version that loaded.", "yellow"))
            return
        replayed = counted(self.playtest.steps_taken, "step")
        self.tell(
            Text(f"Reloaded {files}, and replayed {replayed}{'' if differences else ' as before'}.", "cyan")
        )
        self.tell(*(line for difference in differences for line in difference_lines(difference)))
        if left := sum(each.is_typed for each in self.playtest.waiting):
            note = f"Stopped there. A reload retries the {counted(left, 'step')} left; a new step drops them."
            self.tell(Text(note, "yellow"))
        self.tell(*render.option_lines(self.playtest.stage.menu()))

    def tell(self, *lines: Text) -> None:
        if self.cli.json and self.records:
            self.records[-1]["output"] += [line.plain for line in lines]
        elif not self.cli.json:
            self.cli.out.texts(lines)

    def close(self) -> None:
        self.playtest.close()

    def _stop_if_refused(self, line: int) -> None:
        for fault in self.playtest.stage.unexpected:
            error = unexpected(fault)
            raise Stopped(line, "", StepError(error.message, error.advice))  # the reply is on the screen

    def _begin(self, line: str, echo: bool) -> None:
        if self.cli.json:
            self.records.append({"line": line, "replies": [], "output": [], "error": None})
        elif echo:
            self.tell(Text.assemble((one_line(self.prompt), "dim"), (line.strip(), "bold")))
            self.cli.out.file.flush()  # before any trace or log, which go to stderr

    def _do(self, words: list[Word], loosely: bool) -> None:
        if not words:
            return
        verb = SHORT.get(words[0].keyword, words[0].keyword)
        if loosely and verb in CONTROLS:
            CONTROLS[verb].run(self, Words(words[1:], CONTROLS[verb].usage))
            return
        if loosely and words[0].is_number:  # an option, and perhaps its answer
            said = words[2:] if words[1:] and words[1].keyword == "answer" else words[1:]
            words = [Word("choose"), words[0], *([Word("answer"), *said] if said else [])]
        is_known = is_verb(words[0]) or verb in self.verbs
        if verb in SHELL_COMMANDS and not labelled(self.playtest.stage.menu(), Words(words).spelled()):
            raise StepError(f"{verb} is not a step", f"run `questengine {verb}` in another terminal")
        if loosely and not is_known and labelled(self.playtest.stage.menu(), Words(words).spelled()):
            words = [Word("choose"), *words]
        if first := opening(self.playtest.stage, words):
            self.take(first, automatic=True)
        stage = self.playtest.stage
        if verb == "expect":
            self.playtest.expect(words)
            return
        stage.loosely = loosely
        try:
            if loosely and verb in VIEWS:
                self.tell(*VIEWS[verb](stage, words[1:]))
                return
            step = parse(stage, words, tuple(self.verbs))
        finally:
            stage.loosely = False
        if loosely and isinstance(step, Choose) and step.text is None:
            step = self._answered(step)
        self.take(step)

    def _answered(self, step: Choose) -> Choose:
        if not any(option.asks for option in self.playtest.stage.menu() if option.id == step.option):
            return step
        if (text := self.ask()) is None:
            raise StepError("that option asks a question", "type the answer after its number")
        return replace(step, text=text)

    def _reply_lines(self, reply: Reply, step: steps.Step) -> Iterator[Text]:
        stage, speaker = self.playtest.stage, 0
        if isinstance(step, Click | CallNpc):
            speaker = step.npc
        elif isinstance(step, Choose):
            earlier = (entry.step for entry in reversed(self.playtest.entries))
            talks = (
                each for each in earlier if isinstance(each, Click | CallNpc) and each.player == step.player
            )
            speaker = next((each.npc for each in talks), 0)
        name = one_line(stage.names.npcs.names.get(speaker, ""))
        return render.reply_lines(reply, render.Names(stage.engine), stage.player, name)

    def _fail(self, miss: Miss, place: str) -> None:
        self.ok = False
        if self.cli.json and self.records:
            self.records[-1]["error"] = miss
        self.tell(Text(miss.explain(place), "red"))

    def _trace(self, call: Call) -> None:
        if self.cli.trace and not self.cli.log.muted:
            self.cli.err.print(render.call_line(call))

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        before, self.cli.log.muted = self.cli.log.muted, True
        try:
            yield
        finally:
            self.cli.log.muted = before
