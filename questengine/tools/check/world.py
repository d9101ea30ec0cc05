"""As much of a world as can be read, however broken the rest is."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Final

from questengine.content import Catalogue, load_catalogue
from questengine.content.settings_file import read_settings
from questengine.content.text import read_bytes, read_text
from questengine.engine.game import Game
from questengine.problems import ContentError, Problem
from questengine.script.host import Global as Loaded
from questengine.script.plugins import with_plugins
from questengine.script.registry import Registry
from questengine.script.sources import read_scripts
from questengine.tools.check import sandbox
from questengine.tools.check.engine_calls import EngineCall, engine_calls, misspelt_calls
from questengine.tools.check.facts import Facts
from questengine.tools.check.literals import with_plain_line_ends
from questengine.tools.check.names import Names
from questengine.tools.check.parse import parse
from questengine.tools.check.program import Program
from questengine.tools.check.tree import Script

WORD: Final = re.compile(r"\w+", re.ASCII)
QUOTED: Final = re.compile(r"""(?=["']([^"'\n]{1,255})["'])""")


class World:
    """Raises ContentError only if `path` is no world at all; anything else is in `problems`."""

    def __init__(self, path: Path, registry: Registry | None = None) -> None:
        self.path = path
        self.problems: list[Problem] = []  # those that stop the engine from opening it
        self.catalogue: Catalogue | None = None  # None if a table is broken
        self.loaded: Mapping[str, Loaded] | None = None  # the real globals, if everything loads
        self.knows_all_functions = True
        self._unread: list[str] = []
        self._lines: dict[str, list[str]] = {}
        try:
            game = Game(path, registry)
        except ContentError as error:
            if error.problems[0].code == "no-world":
                raise
            self.problems = error.problems
            self._salvage(registry)
        else:
            self.catalogue, self.registry, self.sources = game.catalogue, game.registry, game.scripts
            self.loaded = game.host.globals
        self.unparsed: list[str] = []  # valid, but beyond the parser
        self.program = Program({script.file: script for script in self._parse()})

    @cached_property
    def unread_words(self) -> set[str]:
        """What scripts that cannot be parsed may define, so that it is not missed elsewhere."""
        return {word for text in self._unread for pattern in (WORD, QUOTED) for word in pattern.findall(text)}

    @cached_property
    def calls(self) -> list[EngineCall]:
        return list(engine_calls(self.program, self.registry))

    @cached_property
    def facts(self) -> Facts:
        # A slip in a function's name is one problem; what the call was to do is not missed too.
        meant = misspelt_calls(self.program, self.registry, self.names.exists)
        return Facts(self.program, [*self.calls, *meant], self.unread_words)

    @cached_property
    def names(self) -> Names:
        return Names(self.program, self.registry, self.loaded, self.unread_words, self.calls)

    @property
    def scripts(self) -> Iterator[Script]:
        return iter(self.program.scripts.values())

    def lines(self, file: str) -> list[str]:
        """None for a workbook, or for a file that cannot be read."""
        if file not in self._lines:
            text = self.sources.get(file, "")
            if file.lower().endswith((".csv", ".tsv", ".toml")):
                with suppress(ContentError):
                    text = read_text(
                        self.path / file,
                        file,
                        "utf-8" if file.lower().endswith(".toml") else self._table_encoding,
                    )
            self._lines[file] = with_plain_line_ends(text).split("\n") if text else []
        return self._lines[file]

    def line(self, problem: Problem) -> str:
        return "".join(self.lines(problem.file)[problem.line - 1 : problem.line])

    @cached_property
    def _table_encoding(self) -> str:
        return read_settings(self.path)[0].encoding.tables

    def _salvage(self, registry: Registry | None) -> None:
        with suppress(ContentError):
            self.catalogue = load_catalogue(self.path, is_scripted=lambda _: True)
        settings, faults = read_settings(self.path)
        self.sources, unreadable = read_scripts(self.path, None, settings.encoding.scripts)
        for problem in unreadable:
            with suppress(ContentError):
                self._unread.append(read_bytes(self.path / problem.file, problem.file).decode("latin-1"))
        self.knows_all_functions = not faults  # broken settings may name plugins
        try:
            self.registry = with_plugins(registry, self.path, settings.plugins)
        except ContentError:
            self.registry, self.knows_all_functions = with_plugins(registry, self.path, ()), False
            self.problems += sandbox.syntax_problems(self.sources)

    def _parse(self) -> Iterator[Script]:
        invalid = {problem.file for problem in self.problems if problem.code == "syntax"}
        for file, code in self.sources.items():
            if file not in invalid and (script := parse(file, code)):
                yield script
            else:
                self._unread.append(code)
                self.unparsed += [file] * (file not in invalid)
