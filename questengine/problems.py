"""What is wrong with a world's files: where, why and what to do."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

from msgspec import Struct


class Problem(Struct, frozen=True):
    code: str
    file: str  # relative to the world, with forward slashes
    line: int  # a line, or a sheet's row; 0 for the whole file
    message: str
    help: str = ""
    column: int = 0
    severity: Literal["error", "warning"] = "error"
    quest: int | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        advice = f"\n  help: {self.help}" if self.help else ""
        return f"{place}: {self.severity}[{self.code}] {self.message}{advice}"


class ContentError(Exception):
    """The world cannot be loaded. `problems` lists every cause."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion of the nearest known word, or "" if none is near."""
    nearest = get_close_matches(word, list(known), n=1)
    return f"did you mean {nearest[0]}?" if nearest else ""
