"""The Lua runtime with its prelude, and values crossing to and from it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from typing import Any, Final, NoReturn

from lupa.lua54 import LuaRuntime, lua_type

from questengine.content.settings import Limits
from questengine.rules import values
from questengine.rules.refusal import Misuse
from questengine.state.model import Value

PRELUDE: Final = "=questengine"
MEGABYTE: Final = 1 << 20
SPARE_REFERENCES: Final = 512


class Abort(Exception):
    """Unwinds a script. It holds nothing, since Lua keeps it until the next collection."""


def _no_access(*_: object) -> NoReturn:
    raise AttributeError("Python values are closed to Lua")


class Bridge:
    """lupa dies if Lua's memory runs out while Python is pushing, so every push makes room first."""

    def __init__(self, limits: Limits) -> None:
        self._lua = LuaRuntime(
            encoding=None,
            max_memory=0,
            register_eval=False,
            register_builtins=False,
            unpack_returned_tuples=True,
            attribute_handlers=(_no_access, _no_access),
        )
        self._limits = limits
        self._hard_limit = 0
        self.sandbox = self._lua.eval(
            "{ handlers = {}, names = {}, provided = {}, known = { 0, false, 0 }, untidy = false }"
        )
        self.cause: tuple[str, BaseException] | None = None  # the function that failed, and how
        self._pulled = 0  # bytes of text copied out of Lua
        self._pulled_before = (0, 0)
        self.memory_message = f"the script used over {limits.memory_mb} MB of memory ([limits] memory_mb)"
        # Each table that Lua hands to Python takes a slot, and making one must not need memory.
        [self._lua.table() for _ in range(SPARE_REFERENCES)]

    def __getitem__(self, name: str) -> Any:
        return self.sandbox[name.encode()]

    def run_prelude(self, name: str, *args: object) -> None:
        source = files(__package__).joinpath("prelude", f"{name}.lua").read_bytes()
        self._lua.execute(source, self.sandbox, *args, name=PRELUDE)

    def allow_memory(self) -> None:
        """Let scripts use their allowance on top of what is in use now."""
        used, allowance = self._lua.get_memory_used(total=True), self._limits.memory_mb * MEGABYTE
        # The bounds notice the allowance and name the line; the allocator stops what they miss.
        self["allow_memory"]((used + allowance) / 1024, self.memory_message.encode())
        self._hard_limit = used + 2 * allowance
        self.make_room()

    def make_room(self, size: int = 0) -> None:
        needed = self._lua.get_memory_used(total=True) + size + MEGABYTE
        self._lua.set_max_memory(self._hard_limit and max(self._hard_limit, needed), total=True)

    @contextmanager
    def unlimited(self) -> Iterator[None]:
        limit, self._hard_limit = self._hard_limit, 0
        self._lua.set_max_memory(0)
        try:
            yield
        finally:
            self._hard_limit = limit
            self.make_room()

    def collect_garbage(self) -> None:
        self._lua.gccollect()

    def fail(self, function: str, error: BaseException) -> None:
        """Note why a registered function failed. Its binding then raises Abort."""
        self.cause = self.cause or (function, error)
        self.make_room()

    def push(self, items: Sequence[Value]) -> Sequence[Any]:
        """Checked values as Lua takes them, with room made for them."""
        for item in items:
            if type(item) is not int and item is not None and type(item) is not bool:
                break
        else:
            return items
        self._lua.set_max_memory(0)
        pushed, size = [], 0
        for item in items:
            pushed.append(value := self._to_lua(item))
            size += len(value) + 64 if type(value) is bytes else 0
        self.make_room(size)
        return pushed

    def pull_argument(self, item: Any, what: str, interaction: int) -> Value:
        """What a script hands over may be kept, so it counts against the script's memory too."""
        if self._pulled_before[0] != interaction:
            self._pulled_before = (interaction, self._pulled)
        value = self.pull(item, what)
        if self._pulled - self._pulled_before[1] > self._limits.memory_mb * MEGABYTE:
            raise Misuse("limit", self.memory_message)
        return value

    def pull(self, item: Any, what: str) -> Value:
        if type(item) is bytes:
            self._pulled += len(item)
            return _decode(item, what)
        if lua_type(item) is None:
            return values.tidy(item) if type(item) is float else item
        with self.unlimited():
            return self._from_lua(item, values.Scales(what), 0)

    def _to_lua(self, item: Value) -> Any:
        if isinstance(item, str):
            return item.encode()
        # One level at a time: lupa's recursive copy mixes up repeated objects.
        if isinstance(item, list | tuple):
            return self._lua.table_from([self._to_lua(element) for element in item])
        if isinstance(item, dict):
            return self._lua.table_from({self._to_lua(key): self._to_lua(item[key]) for key in item})
        return item

    def _from_lua(self, item: Any, scales: values.Scales, depth: int) -> Value:
        scales.add(depth, len(item) if type(item) is bytes else 0)
        kind = lua_type(item)
        if kind is None and not callable(item):
            return self.pull(item, scales.what)
        if kind != "table":
            raise Misuse("bad_argument", f"{scales.what} cannot be or hold a function")
        flat = self["tables"][b"entries"](item, scales.left)
        if flat is None:
            raise scales.too_large()
        size = len(flat)
        table = {}
        for index in range(1, size, 2):
            key = self._from_lua(flat[index], scales, depth + 1)
            if type(key) not in (int, float, str):
                raise values.wrong(f"a key in {scales.what}", "a number or text", key)
            table[key] = self._from_lua(flat[index + 1], scales, depth + 1)
        return list(table.values()) if list(table) == list(range(1, len(table) + 1)) else table


def _decode(data: bytes, what: str) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        detail = f"{what} is not whole UTF-8 text at byte {error.start + 1}; string.sub counts bytes"
        raise Misuse("bad_argument", f"{detail}, so use utf8.offset to cut between characters") from None
