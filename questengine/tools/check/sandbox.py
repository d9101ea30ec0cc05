"""What the real script host provides, asked of a host that has no world."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Final, cast

from questengine.engine.game import Game
from questengine.problems import ContentError, Problem
from questengine.script.registry import Registry

NO_CONTENT: Final = Path(__file__).parent  # any folder without tables or settings


@cache
def provided() -> Mapping[str, frozenset[str]]:
    """Each global that is not in the registry, with its members if it is a library."""
    host = Game(NO_CONTENT, Registry(), scripts={}).host
    listing = "local keys = {{}} for key in pairs({}) do keys[#keys + 1] = key end return table.unpack(keys)"
    return {
        name: frozenset(cast(list[str], host.execute(listing.format(name))))
        if found.lua_type == "table" and name != "_G"
        else frozenset()
        for name, found in host.globals.items()
    }


def syntax_problems(scripts: Mapping[str, str]) -> list[Problem]:
    try:
        Game(NO_CONTENT, scripts=scripts)
    except ContentError as error:
        return [problem for problem in error.problems if problem.code == "syntax"]
    return []
