"""Faults in the checking itself."""

from collections.abc import Iterator

from questengine.content.catalogue import Source
from questengine.problems import did_you_mean
from questengine.tools.check.rule import RULES, Finding, Rule, rule
from questengine.tools.check.suppression import suppressions
from questengine.tools.check.world import World


@rule(
    "unknown-code",
    "warning",
    bad="price = 5 -- check: ignore handler-global, globals",
    good="price = 5 -- check: ignore handler-global",
)
def unknown_code(world: World) -> Iterator[Finding]:
    """A `check: ignore` comment names no code, or one that does not exist, so it silences nothing."""
    for script in world.scripts:
        for comment in suppressions(world.lines(script.file)) if b"check:" in script.source else ():
            place = Source(script.file, comment.line)
            if not comment.codes:
                yield Finding(
                    place, "this comment names no code", "write it as `-- check: ignore handler-global`"
                )
            for code in comment.codes:
                if code not in RULES:
                    advice = did_you_mean(code, RULES) or "`questengine check --codes` lists them"
                    yield Finding(place, f"there is no check called {code}", advice)


def _not_checked(world: World) -> Iterator[Finding]:
    for file in world.unparsed:
        message = "this script is valid Lua, but could not be checked"
        yield Finding(Source(file), message, "split its longest or most deeply nested expression")


RULES["not-checked"] = Rule(
    "not-checked", "warning", "A valid script nests too deeply to be checked.", "", "", "", find=_not_checked
)
