"""Commands from JSON, and anything to JSON that JavaScript reads exactly."""

import re
from functools import reduce
from operator import or_
from types import GenericAlias
from typing import Any, Final

import msgspec

from questengine import api
from questengine.engine.commands import Command, Execute, Invoke
from questengine.problems import did_you_mean
from questengine.server.options import Options
from questengine.server.rejections import Rejection

SAFE: Final = 2**53 - 1  # JavaScript's Number.MAX_SAFE_INTEGER
CODE: Final = frozenset({Invoke, Execute})
COMMANDS: Final[dict[str, type[Command]]] = {
    name: kind
    for name, kind in vars(api).items()
    if isinstance(kind, type) and issubclass(kind, Command) and kind is not Command
}

_DIGITS_AS_ZEROS: Final = bytes.maketrans(b"123456789", b"0" * 9)
_LONG: Final = b"0" * len(str(SAFE))
_REST_OF_NUMBER: Final = re.compile(rb"[0.eE+-]*").match
_encode: Final = msgspec.json.Encoder().encode


def batch_type(allow_code: bool) -> Any:
    return GenericAlias(
        list, reduce(or_, (kind for kind in COMMANDS.values() if allow_code or kind not in CODE))
    )


# Not strict, so that any integer field may come as a string.
_decode: Final = msgspec.json.Decoder(batch_type(allow_code=True), strict=False).decode


def read_commands(body: bytearray, options: Options) -> list[Command]:
    try:
        commands: list[Command] = _decode(body)
    except msgspec.ValidationError as error:
        raise misfit(error) from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Rejection("bad_json", f"the body must be a JSON list of commands, in UTF-8: {error}") from None
    except RecursionError:
        raise Rejection("bad_json", "the body is nested too deeply") from None
    if len(commands) > options.max_batch:
        detail = f"there are {len(commands):,} commands; the limit is {options.max_batch:,} (--max-batch)"
        raise Rejection("batch_too_long", detail)
    if not options.allow_code and not CODE.isdisjoint(map(type, commands)):
        place = next(place for place, command in enumerate(commands) if type(command) in CODE)
        detail = "Invoke and Execute are off, so nothing was run; `serve --allow-code` turns them on"
        raise Rejection("code_disabled", detail, f"$[{place}].type")
    return commands


def misfit(error: msgspec.ValidationError) -> Rejection:
    """Names the field, which msgspec gives only within its sentence."""
    detail = str(error)
    place = re.search(r" - at `(\$[^`]*)`\Z", detail)
    field = place[1] if place else "$"
    if named := re.match(r"Object (?:missing required|contains unknown) field `(.{0,80}?)`", detail):
        field += f".{named[1]}"
    elif unknown := re.match(r"Invalid value '(.{0,80}?)'", detail):
        detail += f"; {did_you_mean(unknown[1], COMMANDS) or 'the types are ' + ', '.join(COMMANDS)}"
    elif detail.startswith("Expected `array`") and not place:
        detail += "; send a list of commands, even for one"
    return Rejection("bad_request", detail if len(detail) < 500 else f"{detail[:500]}...", field)


def write(data: object) -> bytes:
    """JSON in which each integer that a double would round is a string."""
    text = _encode(data)
    # Searching the bytes takes a fraction of the time that walking the values would.
    outline = text.translate(_DIGITS_AS_ZEROS)
    return _quote_long_integers(text, outline) if _LONG in outline else text


def _quote_long_integers(text: bytes, outline: bytes) -> bytes:
    # With the escapes blanked, each quote that is left opens or closes a string.
    outline = outline.replace(b"\\\\", b"__").replace(b'\\"', b"__")
    pieces: list[bytes] = []
    copied = end = quotes = 0
    while (start := outline.find(_LONG, end)) >= 0:
        quotes += outline.count(b'"', end, start)
        end = _REST_OF_NUMBER(outline, start).end()  # type: ignore[union-attr]
        digits, before = text[start:end], text[start - 1 : start]
        if not quotes % 2 and before != b"." and digits.isdigit() and int(digits) > SAFE:
            start -= before == b"-"
            pieces += text[copied:start], text[start:end]
            copied = end
    return b'"'.join([*pieces, text[copied:]])
