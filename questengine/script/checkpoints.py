"""A checkpoint wherever a script could repeat itself: in each function and loop, and at each goto.

A count hook slows every instruction. So it is off until an interaction has passed a few checkpoints,
and most never do. No line of the script moves.
"""

import re
from typing import Final

NAME: Final = "questengine__checkpoint"
CHECKPOINT: Final = f"if {NAME} then {NAME}() end;"

_COMMENT = r"--(?:\[(?P<note>=*)\[.*?\](?P=note)\]|[^\r\n]*)"
_STRING = r"""\[(?P<long>=*)\[.*?\](?P=long)\]|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_TOKEN: Final = re.compile(rf"{_COMMENT}|{_STRING}|\)|\b(?:function|do|repeat|goto)\b", re.DOTALL | re.ASCII)


def with_checkpoints(code: str) -> str:
    """Valid Lua as a chunk that returns the script, with the checkpoint as its first upvalue."""
    in_header = False

    def rewrite(token: re.Match[str]) -> str:
        nonlocal in_header
        word = token[0]
        if word == "goto":
            return f" {CHECKPOINT} goto"
        if word in ("do", "repeat") or (word == ")" and in_header):
            in_header = False
            return f"{word} {CHECKPOINT}"
        in_header = in_header or word == "function"
        return word

    return f"local {NAME} return function(...) {CHECKPOINT} {_TOKEN.sub(rewrite, code)}\nend"
