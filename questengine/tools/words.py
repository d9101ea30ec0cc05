"""Words that a person types, as the values that they mean, and back."""

import json
import math
import re
from typing import Final

from questengine.state.model import Value

CONSTANTS: Final = {"true": True, "false": False, "nil": None}
# No leading zeros, so that a code such as 007 stays as it was typed.
NUMBER: Final = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]+)?([eE][-+]?[0-9]{1,3})?")
INTEGER_KEY: Final = re.compile(r"0|-?[1-9][0-9]{0,18}")


def value_of(word: str) -> Value:
    """`12`, `1.5`, `true`, `false`, `nil`, a JSON table or JSON text such as `"12"`; all else is text.

    JSON has only text keys, so one such as "300" is taken for the number: tables are mostly keyed by ID.
    """
    if word in CONSTANTS:
        return CONSTANTS[word]
    if NUMBER.fullmatch(word) or word.startswith(("[", "{", '"')):
        try:
            return json.loads(word, object_pairs_hook=_table)
        except (ValueError, RecursionError):
            pass
    return word


def word_of(value: Value) -> str:
    """A value as it would be typed. Text is in quotes, to tell "12" from 12."""
    if value is None:
        return "nil"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return json.dumps(value, ensure_ascii=False, default=str)


def _table(pairs: list[tuple[str, Value]]) -> dict[int | str, Value]:
    return {int(key) if INTEGER_KEY.fullmatch(key) else key: value for key, value in pairs}
