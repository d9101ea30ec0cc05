"""Comments that silence a code: `-- check: ignore CODE, CODE` and `-- check: ignore-file CODE`."""

import re
from collections.abc import Iterator, Sequence
from typing import Final, NamedTuple

from questengine.problems import Problem

# In a table's file a comment starts with #, which a spreadsheet may have put in quotes.
COMMENT: Final = re.compile(r"(?:--|#) ?check: ?ignore(-file)?\b[ \t]*([\w-]+(?:[ \t]*,[ \t]*[\w-]+)*)?")


class Suppression(NamedTuple):
    line: int
    start: int
    covers: int  # a line, or 0 for the whole file
    codes: list[str]


def suppressions(lines: Sequence[str]) -> Iterator[Suppression]:
    """A comment covers its own line or, if it stands alone, the next."""
    for number, line in enumerate(lines, 1):
        if "check:" in line and (found := COMMENT.search(line)):
            alone = not line[: found.start()].strip(' \t"-#')
            codes = re.findall(r"[\w-]+", found[2] or "")
            yield Suppression(number, found.start(), 0 if found[1] else number + alone, codes)


class Silenced:
    def __init__(self, lines: Sequence[str]) -> None:
        self._places = {(each.covers, code) for each in suppressions(lines) for code in each.codes}

    def __contains__(self, problem: Problem) -> bool:
        return (0, problem.code) in self._places or (problem.line, problem.code) in self._places
