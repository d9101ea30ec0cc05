"""What a parameter's type means: its check, its name in Lua, and what it refers to."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from questengine.rules import values
from questengine.rules.refusal import Misuse
from questengine.state.player import Player


class Kind(Struct, frozen=True):
    lua_type: str
    check: Callable[[Any, str], Any]  # takes the value and what to call it; raises Misuse
    role: str = ""  # such as "quest" or "event", for tools that check what scripts name
    lowest: int | None = None  # any whole number from this one up passes unchanged


def _whole(role: str, lowest: int = 1) -> Kind:
    return Kind("integer", partial(values.whole, lowest=lowest), role, lowest)


def _text(value: object, what: str) -> str:
    return values.text(str(value) if type(value) in (int, float) else value, what)


def _boolean(value: object, what: str) -> bool:
    if not isinstance(value, bool):
        raise values.wrong(what, "true or false", value)
    return value


PLAYER = Kind("integer", partial(values.whole, lowest=values.SMALLEST), "player")
RAW = Kind("any", lambda value, _: value)

PlayerId = Annotated[int, _whole("player_or_0", 0)]
QuestId = Annotated[int, _whole("quest")]
ItemId = Annotated[int, _whole("item")]
EventId = Annotated[int, _whole("event")]
InstanceId = Annotated[int, _whole("instance")]
Amount = Annotated[int, _whole("amount")]
QuestOr0 = Annotated[int, _whole("quest", 0)]
ItemOr0 = Annotated[int, _whole("item", 0)]
EventOr0 = Annotated[int, _whole("event", 0)]
IdOr0 = Annotated[int, _whole("", 0)]
Name = Annotated[str, Kind("string", values.name)]
VarName = Annotated[str, Kind("string", values.name, "variable")]
FunctionName = Annotated[str, Kind("string", values.name, "function")]
ObjectiveKey = Annotated[str, Kind("string", values.name, "objective")]
RichText = Annotated[str, Kind("string|number", _text, "text")]
Raw = Annotated[Any, RAW]  # as Lua gave it: text is bytes, and may be cut inside a character

_BY_TYPE: dict[Any, Kind] = {
    int: _whole("", values.SMALLEST),
    float: Kind("number", values.number, lowest=values.SMALLEST),
    str: Kind("string", _text),
    bool: Kind("boolean", _boolean),
    Any: Kind("any", values.plain, lowest=values.SMALLEST),
    object: Kind("any", values.plain, lowest=values.SMALLEST),
    Player: PLAYER,
}


def kind_of(hint: Any) -> Kind:
    origin, parts = get_origin(hint) or hint, get_args(hint)
    if origin is Annotated:
        return next((extra for extra in parts if isinstance(extra, Kind)), None) or kind_of(parts[0])
    if origin in _BY_TYPE:
        return _BY_TYPE[origin]
    if origin in (Union, UnionType):
        return _either([kind_of(part) for part in parts if part is not NoneType], NoneType in parts)
    if origin is Literal:
        return Kind("|".join(msgspec.json.encode(part).decode() for part in parts), partial(_shaped, hint))
    if origin in (list, tuple, dict, Sequence, Mapping):
        for part in parts:
            if part is not Ellipsis and kind_of(part) is PLAYER:
                raise TypeError("a table holds player IDs (int), not players")
        return Kind("table", partial(_shaped, hint))
    raise TypeError(f"{hint} cannot cross to or from Lua; use numbers, text, booleans, lists and dicts")


def _either(kinds: list[Kind], or_nil: bool) -> Kind:
    if PLAYER in kinds:
        raise TypeError("a Player cannot be optional; take a PlayerId, which may be 0")
    lua_type = "|".join([kind.lua_type for kind in kinds] + ["nil"] * or_nil)

    def check(value: object, what: str) -> Any:
        if value is None and or_nil:
            return None
        # Text goes last, since it would take a number too.
        for kind in sorted(kinds, key=lambda kind: kind.check is _text):
            try:
                return kind.check(value, what)
            except Misuse:
                continue
        raise values.wrong(what, lua_type.replace("|", " or "), value)

    return replace(kinds[0], lua_type=lua_type, check=check, lowest=None)


def _shaped(hint: Any, value: object, what: str) -> Any:
    value = values.plain(value, what)
    if isinstance(value, list) and (get_origin(hint) or hint) in (dict, Mapping):
        value = dict(enumerate(value, 1))
    try:
        return msgspec.convert(value, hint)
    except msgspec.ValidationError as error:
        raise Misuse("bad_argument", f"{what} has the wrong shape: {error}") from None
