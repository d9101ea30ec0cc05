"""One version of a world's content, loaded and ready to run commands."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NoReturn

from questengine.content import Catalogue, load_catalogue
from questengine.content.settings_file import read_settings
from questengine.engine import requests
from questengine.engine.commands import Command
from questengine.engine.handlers import HANDLERS
from questengine.engine.replies import Reply
from questengine.problems import ContentError, Problem
from questengine.rules.automatic import Automatic
from questengine.rules.refusal import Misuse, Refusal, ScriptError
from questengine.rules.turn import Turn
from questengine.script.loader import load_scripts
from questengine.script.observer import Observer
from questengine.script.plugins import with_plugins
from questengine.script.registry import Registry
from questengine.script.sources import Sources, read_scripts
from questengine.state.changes import Record

logger = logging.getLogger("questengine")


class Game:
    def __init__(
        self,
        world: Path,
        registry: Registry | None = None,
        scripts: Sources | None = None,
        observer: Observer | None = None,
    ) -> None:
        """Load the tables and scripts, or raise ContentError with the problems of both."""
        if scripts is None and not any((world / folder).is_dir() for folder in ("lua", "data")):
            message = (
                "this is not a world: it has no lua/ or data/ folder" if world.is_dir() else "no such folder"
            )
            raise ContentError(
                [Problem("no-world", str(world), 0, message, "make one with `questengine init DIR`")]
            )
        self.world = world
        self.load_again = partial(Game, world, registry, scripts, observer)
        settings = read_settings(world)[0]
        self.scripts, unreadable = read_scripts(world, scripts, settings.encoding.scripts)
        problems: list[Problem] = []
        try:
            self.catalogue = load_catalogue(world, self._scripts_name)
        except ContentError as error:
            problems += error.problems
            self.catalogue = Catalogue(settings)
        self.turn = Turn(self.catalogue, _Loading())
        try:
            self.registry = with_plugins(registry, world, settings.plugins)
            self.host = load_scripts(self.turn, self.registry, self.scripts, observer or Observer())
        except ContentError as error:
            # A script that fails as it runs may only be missing what is already reported.
            sound = not problems and not unreadable
            unreadable += [problem for problem in error.problems if sound or problem.code != "load-error"]
        problems += unreadable or self._missing_events()
        if problems:
            raise ContentError(problems)
        self._automatic = Automatic(self.turn)

    def run(self, commands: Sequence[Any]) -> list[Reply]:
        """Run each command in memory, whole or not at all."""
        turn, replies = self.turn, []
        limit, automatic = turn.limits.changes, self._automatic if self._automatic.needed else None
        log: list[Record]
        for command in commands:
            try:
                handler = HANDLERS[type(command)]
            except KeyError:
                raise TypeError(f"{command!r} is not a command") from None
            log = turn.log = []
            turn.log_limit, turn.floor, turn.scene = limit, 0, None
            turn.interaction += 1
            if command.request_id is not None and (repeated := requests.recall(turn, command)):
                replies.append(repeated)
                continue
            try:
                reply = Reply(command, log, handler(turn, command))
            except Refusal as refusal:
                reply = self._refuse(command, refusal)
            if turn.later:
                turn.run_later_steps()
            if automatic is not None:
                automatic.follow(command.player or getattr(command, "players", 0), reply.ok)
            if command.request_id is not None:
                requests.remember(turn, command, reply)
            replies.append(reply)
        return replies

    def _refuse(self, command: Command, refusal: Refusal) -> Reply:
        self.turn.rewind(self.turn.floor)
        self.turn.later.clear()
        if isinstance(refusal, ScriptError):
            logger.error("%s failed: %s", type(command).__name__, refusal.detail)
        return Reply(command, self.turn.log, None, False, refusal.reason, refusal.detail)

    def _scripts_name(self, quest: int) -> bool:
        """Whether a quest with no row may be a scripted one: some script has its number."""
        return str(quest) in self._numbers

    @cached_property
    def _numbers(self) -> set[str]:
        return {number for code in self.scripts.values() for number in re.findall(r"\b\d+\b", code)}

    def _missing_events(self) -> Iterator[Problem]:
        for trigger in self.catalogue.triggers:
            if trigger.event not in self.turn.hooks.events:
                message = f"no script defines Event_{trigger.event}_Request, which this trigger calls"
                advice = "write it in lua/events, or correct the event column"
                yield Problem("unknown-event", trigger.source.file, trigger.source.line, message, advice)


class _Loading:
    """The surroundings while files run: every server, and every reload, must load the same thing."""

    def _refuse(self, *_: object) -> NoReturn:
        raise Misuse(
            "loading", "players, time and chance are not available while files load; use it in a function"
        )

    player = shared = due = now = random = _refuse
