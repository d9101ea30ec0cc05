"""Plain values in a shape that JSON can hold."""

from typing import Final

from questengine.state.model import Value

# JSON objects have only text keys, so a table with others is a list of pairs under this one.
PAIRS: Final = "$pairs"


def packed(value: Value) -> Value:
    if isinstance(value, (list, tuple)):
        return [packed(item) for item in value]
    if not isinstance(value, dict):
        return value
    if all(isinstance(key, str) and key != PAIRS for key in value):
        return {key: packed(item) for key, item in value.items()}
    return {PAIRS: [[key, packed(item)] for key, item in value.items()]}


def unpacked(value: Value) -> Value:
    if isinstance(value, (list, tuple)):
        return [unpacked(item) for item in value]
    if isinstance(value, dict):
        return {key: unpacked(item) for key, item in value.get(PAIRS, value.items())}
    return value
