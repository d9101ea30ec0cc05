"""One version of a world's content, loaded and ready to run commands."""

import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import NoReturn

from questengine.content import Catalogue, load_catalogue
from questengine.content.settings_file import read_settings
from questengine.engine.runner import Runner
from questengine.problems import ContentError, Problem
from questengine.rules.refusal import Misuse
from questengine.rules.turn import Turn
from questengine.script.loader import load_scripts
from questengine.script.observer import Observer
from questengine.script.plugins import with_plugins
from questengine.script.registry import Registry
from questengine.script.sources import Sources, read_scripts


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
        self.runner = Runner(self.turn)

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
