"""TOML with positions, which `tomllib` does not keep."""

import re
import tomllib
import unicodedata
from collections import Counter
from typing import Any

from questengine.content.text import file_error

STRING = r"""(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
PART = rf"(?:[\w-]++|{STRING})"
KEY = rf"{PART}(?:[ \t]*\.[ \t]*{PART})*+"
TOKEN = re.compile(
    rf"""  \"\"\"(?:[^"\\]|\\[\s\S]|"(?!""))*+"{{3,5}} | '''[\s\S]*?'{{3,5}} | \#.*
        | ^[ \t]*(?P<header>\[\[?[ \t]*{KEY}[ \t]*\]\]?)[ \t]*(?=\#|$)(?<!\n)
        | (?P<key>{KEY})[ \t]*=
        | (?P<open>[\[{{]) | (?P<close>[\]}}]) | {PART}
    """,
    re.VERBOSE | re.MULTILINE,
)
POSITION = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")

KeyPath = tuple[str | int, ...]


class Document:
    def __init__(self, file: str, text: str) -> None:
        self.data = parse(file, text)
        self.positions = positions(text)

    def position(self, *path: str | int) -> tuple[int, int]:
        """The line and column of a key or row, or else of the nearest thing that holds it."""
        while path and path not in self.positions:
            path = path[:-1]
        return self.positions.get(path, (0, 0))


def parse(file: str, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = POSITION.search(str(error))
        line, column = (
            (int(found[1]), int(found[2])) if found and found[1] else (text.rstrip().count("\n") + 1, 0)
        )
        message = f"this is not valid TOML: {POSITION.sub('', str(error))}"
        advice = syntax_advice(text.split("\n")[line - 1][max(column - 1, 0) :][:1])
        raise file_error("bad-toml", file, message, advice, line, column) from error
    except (RecursionError, ValueError) as error:
        message = "a value nests too deeply or has too many digits"
        raise file_error("bad-toml", file, message, "use flat lists and 64-bit numbers") from error


def syntax_advice(culprit: str) -> str:
    if not culprit.isascii() and not culprit.isalnum():
        return f"replace the {unicodedata.name(culprit, 'character').lower()} here with its plain ASCII form"
    return 'give each key once, and put text in straight quotes, as in cooldown = "10m" or givers = "1|2"'


def key_parts(key: str) -> KeyPath:
    if key.isidentifier():
        return (key,)
    return tuple(part.strip("\"'") for part in re.findall(PART, key))


def positions(text: str) -> dict[KeyPath, tuple[int, int]]:
    """Where each table, row and key of a valid document first appears."""
    found: dict[KeyPath, tuple[int, int]] = {}
    lengths: Counter[KeyPath] = Counter()
    table: KeyPath = ()
    path: KeyPath = ()
    brackets: list[tuple[str, KeyPath]] = []
    line, line_start, counted = 1, 0, 0

    def next_row(array: KeyPath) -> KeyPath:
        lengths[array] += 1
        return (*array, lengths[array] - 1)

    for token in TOKEN.finditer(text):
        sort = token.lastgroup
        if sort is None:
            continue
        typed = token[sort]
        if sort == "key":
            path = (brackets[-1][1] if brackets else table) + key_parts(typed)
        elif sort == "header" and not brackets:
            path = key_parts(typed)
            if len(path) > 1 and path[:1] in lengths:  # [quests.reward_vars] is part of the latest quest.
                path = (path[0], lengths[path[:1]] - 1, *path[1:])
            path = table = next_row(path) if typed.startswith("[[") else path
        elif sort == "open":
            if brackets and brackets[-1][0] == "[":
                path = next_row(brackets[-1][1])
            brackets.append((typed, path))
        else:
            # A "header" between brackets is a nested array, which may close its parent too.
            del brackets[len(brackets) - typed.count("}") - typed.count("]") + typed.count("[") :]
            continue
        start = token.start(sort)
        if breaks := text.count("\n", counted, start):
            line, line_start = line + breaks, text.rindex("\n", counted, start) + 1
        counted = start
        holder = path
        while holder and holder not in found:
            found[holder] = line, start - line_start + 1
            holder = holder[:-1]
    return found
