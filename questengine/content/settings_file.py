"""Reads questengine.toml, key by key, so that every fault is reported."""

import math
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, get_args

import msgspec
import webencodings

from questengine.content.cells import MAX_INTEGER, CellError, forbid_nul, one_of, quoted, spelled
from questengine.content.settings import Encodings, Limits, Settings, Weekday
from questengine.content.text import entry_named, hidden_extension, read_text
from questengine.content.toml_text import Document
from questengine.problems import ContentError, Problem, did_you_mean

FILE = "questengine.toml"
SECTIONS: dict[tuple[str, ...], type[msgspec.Struct]] = {
    (): Settings,
    ("encoding",): Encodings,
    ("limits",): Limits,
}


def read_settings(world: Path) -> tuple[Settings, list[Problem]]:
    """The settings, with the default in place of each faulty one, and the faults."""
    try:
        if not (path := entry_named(world, FILE)):
            if path := entry_named(world, f"{FILE}.txt"):
                raise hidden_extension(path.name)
            return Settings(), []
        file = path.name
        document = Document(file, read_text(path, file))
    except ContentError as error:
        return Settings(), error.problems
    problems: list[Problem] = []

    def section(holder: tuple[str, ...], given: dict[str, Any]) -> Any:
        values = {}
        for key, value in given.items():
            keys = (*holder, key)
            try:
                nested = (keys in SECTIONS or keys == ("vars",)) and isinstance(value, dict)
                values[key] = section(keys, value) if nested else setting(holder, key, value)
            except CellError as error:
                line, column = document.position(*keys)
                message = f"{'.'.join(keys)}: {error.message}"
                problems.append(Problem(error.code, file, line, message, error.advice, column))
        return SECTIONS.get(holder, dict)(**values)

    return section((), document.data), problems


def setting(holder: tuple[str, ...], key: str, value: object) -> object:
    if holder == ("vars",):
        return starting_value(key, value)
    fields = {field.name: field for field in msgspec.structs.fields(SECTIONS[holder])}
    if key not in fields:
        raise CellError("there is no such setting", suggest_setting(holder, key), "unknown-setting")
    if key in READERS:
        return READERS[key](value)
    try:
        return msgspec.convert(value, fields[key].type)
    except msgspec.ValidationError as error:
        default = fields[key].default
        if key in ("encoding", "limits", "vars"):
            advice = f"write [{key}] on a line of its own, with its keys below"
        else:
            advice = f"write a number such as {default or 40}, without quotes, or leave the key out"
        raise CellError(str(error).replace("`", "").replace(" | null", ""), advice) from error


def suggest_setting(holder: tuple[str, ...], key: str) -> str:
    for other, shape in SECTIONS.items():
        if key in shape.__struct_fields__:
            return f"move it under [{other[0]}]" if other else "move it above the first [section]"
    known = SECTIONS[holder].__struct_fields__
    return did_you_mean(key.lower(), known) or f"the settings here are {', '.join(known)}"


def starting_value(name: str, value: object) -> object:
    if not name:
        raise CellError("a variable has no name", "give it one")
    if name in Settings.__struct_fields__:
        # A setting typed at the end of the file lands under [vars], where it would do nothing.
        raise CellError(
            "this is the name of a setting", f"{suggest_setting((), name)}, or rename the variable"
        )
    forbid_nul(name)
    if isinstance(value, str):
        forbid_nul(value)
    elif not isinstance(value, int | float):
        raise CellError(
            "a variable holds one number, text, true or false", "put a date or other text in quotes"
        )
    elif not (math.isfinite(value) if isinstance(value, float) else -MAX_INTEGER - 1 <= value <= MAX_INTEGER):
        raise CellError("the number is out of range", f"write a finite number, up to {MAX_INTEGER}")
    return value


def time_of_day(value: object) -> str:
    match = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(:00)?", str(value).strip())
    if not match:
        raise CellError(f"{quoted(value)} is not a time of day", 'write it like "06:00", from 00:00 to 23:59')
    return f"{match[1]:0>2}:{match[2]}"


def timezone(value: object) -> str:
    # Imported here so that worlds on UTC start sooner.
    from zoneinfo import available_timezones

    name = spelled(value)
    if name == "UTC" or name in (zones := available_timezones()):
        return name
    cities = {zone.rpartition("/")[2].lower(): zone for zone in sorted(zones)}
    advice = did_you_mean(cities.get(name.lower(), name), zones) if "+" not in name else ""
    raise CellError(
        f"{quoted(name)} is not a time zone", advice or 'write an IANA name, such as "Asia/Shanghai"'
    )


def encoding(value: object) -> str:
    name = spelled(value)
    found = webencodings.lookup(name)
    if found is None or found.name == "replacement":
        advice = "write a name such as utf-8, gbk, gb18030, big5, shift_jis, euc-kr or windows-1252"
        raise CellError(f"{quoted(name)} is not an encoding", advice)
    return name


def plugins(value: object) -> tuple[str, ...]:
    if isinstance(value, list) and all(
        isinstance(name, str) and all(map(str.isidentifier, name.split("."))) for name in value
    ):
        return tuple(value)
    raise CellError("expected a list of Python module names", 'write it like ["mygame.functions"]')


READERS: dict[str, Callable[[object], object]] = {
    "bag": partial(one_of, ("engine", "host")),
    "week_starts": partial(one_of, get_args(Weekday)),
    "reset_at": time_of_day,
    "timezone": timezone,
    "plugins": plugins,
    "scripts": encoding,
    "tables": encoding,
}
