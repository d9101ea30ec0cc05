"""Checks on the values that commands and scripts hand to the rules."""

import math
import reprlib
from collections.abc import Mapping
from typing import Final

from questengine.rules.refusal import Misuse
from questengine.state.model import Value

LARGEST: Final = 2**63 - 1
SMALLEST: Final = -(2**63)
LARGEST_EXACT_FLOAT: Final = 2**53
MAX_TEXT: Final = 65_536
MAX_NAME: Final = 255
MAX_DEPTH: Final = 32
MAX_WEIGHT: Final = 200_000


def show(value: object) -> str:
    """A value in a few words, as a designer would write it."""
    if value is None or isinstance(value, bool):
        return {None: "nil", True: "true", False: "false"}[value]
    if isinstance(value, int) and value.bit_length() > 128:
        return "a huge number"
    return "a table" if isinstance(value, list | tuple | Mapping) else reprlib.repr(value)


def wrong(what: str, expected: str, value: object) -> Misuse:
    return Misuse("bad_argument", f"{what} must be {expected}, not {show(value)}")


def tidy(number: float) -> int | float:
    """`4/2` as the integer it means. A larger float may have been rounded, so it stays one."""
    return int(number) if number.is_integer() and abs(number) < LARGEST_EXACT_FLOAT else number


def whole(value: object, what: str, lowest: int = 1) -> int:
    if type(value) is int and lowest <= value <= LARGEST:
        return value
    number = tidy(value) if isinstance(value, float) else value
    if isinstance(number, int) and not isinstance(number, bool) and lowest <= number <= LARGEST:
        return int(number)
    if isinstance(value, bool) or not isinstance(value, int | float):
        raise wrong(what, "a whole number", value)
    span = "of 64 bits" if lowest == SMALLEST else f"from {lowest} to {LARGEST}"
    raise wrong(what, f"a whole number {span}", value)


def number(value: object, what: str) -> int | float:
    if isinstance(value, float) and math.isfinite(value):
        return tidy(value)
    if isinstance(value, int) and not isinstance(value, bool):
        return whole(value, what, SMALLEST)
    raise wrong(what, "a number", value)


def text(value: object, what: str, longest: int = MAX_TEXT) -> str:
    if not isinstance(value, str):
        raise wrong(what, "text", value)
    if len(value) > longest:
        raise Misuse("bad_argument", f"{what} has {len(value):,} characters; the limit is {longest:,}")
    if "\0" in value:
        raise Misuse("bad_argument", f"{what} holds a NUL character, which cannot be stored")
    if not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise Misuse("bad_argument", f"{what} holds half of a character") from None
    return value if type(value) is str else "".join(value)


def name(value: object, what: str) -> str:
    if value == "":
        raise Misuse("bad_argument", f"{what} is empty")
    return text(value, what, MAX_NAME)


class Scales:
    """Weighs a value as it is copied, since a table that holds another many times has no bound."""

    def __init__(self, what: str) -> None:
        self.what = what
        self.left = MAX_WEIGHT

    def add(self, depth: int, characters: int = 0) -> None:
        self.left -= 1 + characters // 64
        if depth > MAX_DEPTH:
            raise Misuse("bad_argument", f"{self.what} holds itself, or is over {MAX_DEPTH} tables deep")
        if self.left < 0:
            raise self.too_large()

    def too_large(self) -> Misuse:
        return Misuse("bad_argument", f"{self.what} is too large: the limit is {MAX_WEIGHT:,} values")


def plain(value: object, what: str) -> Value:
    """A checked copy that shares nothing with the caller's value."""
    return _copy(value, Scales(what), 0)


def arguments(values: object) -> list[Value]:
    if not isinstance(values, list | tuple):
        raise wrong("args", "a list", values)
    return list(plain(values, "an argument"))


def _copy(value: object, scales: Scales, depth: int) -> Value:
    scales.add(depth, len(value) if isinstance(value, str) else 0)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, (int, float)):
        return number(value, scales.what)
    if isinstance(value, str):
        return text(value, scales.what, LARGEST)
    if isinstance(value, (list, tuple)):
        return [_copy(item, scales, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {_key(key, scales, depth): _copy(item, scales, depth + 1) for key, item in value.items()}
    raise wrong(scales.what, "a number, text, a boolean, nil or a plain table of those", value)


def _key(key: object, scales: Scales, depth: int) -> Value:
    if isinstance(key, bool) or not isinstance(key, int | float | str):
        raise wrong(f"a key in {scales.what}", "a number or text", key)
    return _copy(key, scales, depth)
