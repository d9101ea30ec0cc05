"""A check, with the examples that explain it and that run as its tests."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from textwrap import dedent, indent
from typing import Final, Literal

from msgspec import Struct

from questengine.content.catalogue import Source
from questengine.content.rows import problem_at
from questengine.problems import Problem
from questengine.tools.check.tree import Script
from questengine.tools.check.world import World

Severity = Literal["error", "warning"]

EXAMPLE_SCRIPT: Final = "lua/npc/smith.lua"
# What the examples may take for granted.
EXAMPLE_WORLD: Final = {
    "questengine.toml": "[vars]\ngold = 0\n",
    "data/quests.csv": "id,name,givers\n1,Wolves,1002\n",
    "data/objectives.csv": "quest,key,kind,targets\n1,wolves,kill,101\n",
    "data/npcs.csv": "id,name\n1001,Smith\n1002,Guard\n",
    "data/items.csv": "id,name\n300,Potato\n",
    "data/instances.csv": "id,name\n7,Mine\n",
    "lua/events/potato.lua": "function Event_200001_Request(p) end\n",
}


class Finding(Struct):
    """A problem that has yet to be given its rule's code."""

    where: tuple[Script, int] | Source  # a byte of a script, or a row
    message: str
    help: str = ""
    quest: int | None = None
    severity: Severity | None = None  # the rule's, unless given


Find = Callable[[World], Iterator[Finding]]


class Rule(Struct, frozen=True):
    code: str
    severity: Severity
    explanation: str  # its first line is the summary
    file: str
    bad: str  # the first line that differs from `good` is the one reported
    good: str
    beside: Mapping[str, str] = {}  # other files that the example needs
    find: Find | None = None  # None if the engine itself reports it, and will not open the world

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]

    def problems(self, world: World) -> Iterator[Problem]:
        for found in self.find(world) if self.find else ():
            if isinstance(found.where, Source):
                row = problem_at(self.code, found.where, 0, found.message, found.help)
                file, line, column, message = row.file, row.line, 0, row.message
            else:
                script, at = found.where
                file, (line, column), message = script.file, script.place(at), found.message
            severity = found.severity or self.severity
            yield Problem(self.code, file, line, message, found.help, column, severity, found.quest)


RULES: Final[dict[str, Rule]] = {}


def rule(
    code: str,
    severity: Severity = "error",
    *,
    bad: str,
    good: str,
    file: str = "",
    beside: Mapping[str, str] | None = None,
) -> Callable[[Find], Find]:
    """Declare a check, explained by its docstring. With no `file`, an example is the body of a hook."""

    def whole(example: str) -> str:
        example = dedent(example).strip("\n") + "\n"
        return example if file else f"function NPC_1001_OnDefault(map, p)\n{indent(example, '    ')}end\n"

    def declare(find: Find) -> Find:
        explanation, shown = inspect.getdoc(find) or "", file or EXAMPLE_SCRIPT
        RULES[code] = Rule(code, severity, explanation, shown, whole(bad), whole(good), beside or {}, find)
        return find

    return declare


def reported_on_loading(code: str, explanation: str, file: str, bad: str, good: str) -> None:
    """Explain a code that the engine gives as it opens a world."""
    RULES[code] = Rule(code, "error", explanation, file, f"{bad}\n", f"{good}\n")
