"""What Lua's numbers and strings stand for. Lua has already accepted them."""

import re
from typing import Final

from questengine.rules.values import LARGEST, SMALLEST

LINE_END: Final = re.compile(r"\r\n|\n\r|\r")
ESCAPE: Final = re.compile(rb"\\(?:x(..)|(\d{1,3})|u\{(\w+)\}|z\s*|(.))", re.DOTALL)
CONTROLS: Final = bytes.maketrans(b"abfnrtv", b"\a\b\f\n\r\t\v")
LAST_CHARACTER: Final = 0x10FFFF


def with_plain_line_ends(code: str) -> str:
    """Lines as Lua counts them."""
    return LINE_END.sub("\n", code) if "\r" in code else code


def number(text: bytes) -> int | float:
    if text.isdigit() and len(text) < 30 and int(text) <= LARGEST:
        return int(text)
    if text[:2].lower() != b"0x":
        return float(text)
    if re.search(rb"[.pP]", text):
        try:
            return float.fromhex(text.decode())
        except OverflowError:
            return float("inf")
    return (int(text, 16) - SMALLEST) % 2**64 + SMALLEST


def string(text: bytes) -> str:
    if text.startswith(b"["):
        bracket = text.index(b"[", 1) + 1
        inside = text[bracket:-bracket].removeprefix(b"\n")
    else:
        inside = ESCAPE.sub(_unescape, text[1:-1]) if b"\\" in text else text[1:-1]
    return inside.decode(errors="replace")


def _unescape(escape: re.Match[bytes]) -> bytes:
    hexadecimal, decimal, character, letter = escape.groups()
    if character:
        return chr(min(int(character, 16), LAST_CHARACTER)).encode(errors="replace")
    if hexadecimal or decimal:
        return bytes([int(hexadecimal, 16) if hexadecimal else int(decimal)])
    return (letter or b"").translate(CONTROLS)
