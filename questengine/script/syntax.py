"""Lua's syntax errors, with a column and the likely cause."""

import re
import unicodedata
from typing import Final

from msgspec.structs import replace

from questengine.problems import Problem

STRING_OR_COMMENT: Final = re.compile(r""""(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|\[\[.*?(?:\]\]|$)|--.*""")
NEAR: Final = re.compile(r"near '(.+)'$")
STRAY_BYTE: Final = re.compile(r"near '<\\(1[2-9]\d|2\d\d)>'")
NOT_ASCII: Final = re.compile(r"[^\0-\x7f]")
# What Unicode's own folding leaves out.
PLAIN: Final = dict(zip("“”‘’「」【】。、—–", '""\'\'""[].,--', strict=True))
HABITS: Final = {
    r"!=": "Lua writes ~= for not equal",
    r"&&": "Lua writes and",
    r"\|\|": "Lua writes or",
    r"!": "Lua writes not",
    r"[-+*/]=|\+\+": "Lua has no += or ++; write x = x + 1",
    r"^\s*//|/\*": "a comment in Lua starts with --",
    r"^\s*(?:if|elseif|while)\b(?:(?!\b(?:then|do)\b)[^=~<>])*(=)(?!=)": "to compare, write ==",
}


def explained(problem: Problem, line: str) -> Problem:
    code = STRING_OR_COMMENT.sub(lambda found: " " * len(found[0]), line)
    if STRAY_BYTE.search(problem.message) and (stray := NOT_ASCII.search(code)):
        character = stray[0]
        plain = PLAIN.get(character) or unicodedata.normalize("NFKC", character)
        if not plain.isascii():
            message = (
                f"{character!r} is outside quotes, where Lua takes only English letters, digits and signs"
            )
            return replace(
                problem,
                column=stray.start() + 1,
                message=message,
                help="put text in quotes, and -- before a comment",
            )
        name = unicodedata.name(character).lower().removeprefix("fullwidth ")
        width = "full-width" if unicodedata.east_asian_width(character) in "FW" else "typographic"
        message = f"{character!r} is a {width} {name}, which Lua cannot read"
        return replace(
            problem,
            column=stray.start() + 1,
            message=message,
            help=f"type a plain {plain!r}, with the keyboard set to English",
        )
    for pattern, advice in HABITS.items():
        if habit := re.search(pattern, code):
            return replace(
                problem, column=habit.end() - len(habit[habit.lastindex or 0].lstrip()) + 1, help=advice
            )
    near = NEAR.search(problem.message)
    return replace(problem, column=line.find(near[1]) + 1 if near and line.count(near[1]) == 1 else 0)
