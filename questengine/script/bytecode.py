"""Two things that only compiled Lua 5.4 shows: tail calls, and assignments to captured locals."""

from array import array
from typing import Final

from msgspec import Struct

HEADER_SIZE: Final = 32
SETUPVAL: Final = 10
CALL: Final = 68
TAILCALL: Final = 69
OPCODE: Final = 0x7F
KEEP_A_AND_B: Final = 0x00FF7F80
NUMBER_TAGS: Final = (3, 19)
STRING_TAGS: Final = (4, 20)


class Assignment(Struct, frozen=True):
    name: str
    line: int


class Compiled:
    """A dumped function, read once."""

    def __init__(self, dump: bytes) -> None:
        self._bytes = bytearray(dump)
        self._at = HEADER_SIZE
        self.source = ""
        self.assigns_anywhere = False
        self.assignments = list(self._function().values())  # to locals from outside the function

    def without_tail_calls(self) -> bytes:
        """`return f()` would lose its frame, and with it the line that an error must name."""
        return bytes(self._bytes)

    def _function(self) -> dict[int, Assignment]:
        self.source = self._string().decode() or self.source
        first_line = self._size()
        self._size()
        self._at += 3
        stores = self._code()
        self._skip_constants()
        upvalues = self._take(3 * self._size())
        inherited = [self._nested() for _ in range(self._size())]
        steps = self._take(self._size())
        anchors = {self._size(): self._size() for _ in range(self._size())}
        for _ in range(self._size()):
            self._string(), self._size(), self._size()
        names = [self._string() for _ in range(self._size())]
        assigned = {index: found for child in inherited for index, found in child.items()}
        for index, position in stores.items():
            assigned[index] = Assignment(names[index].decode(), _line(first_line, steps, anchors, position))
        self._upvalues = upvalues
        return assigned

    def _nested(self) -> dict[int, Assignment]:
        """A nested function's assignments that reach past its parent, by the parent's upvalue."""
        assigned = self._function()
        links = self._upvalues
        return {links[3 * index + 1]: found for index, found in assigned.items() if not links[3 * index]}

    def _code(self) -> dict[int, int]:
        """Turn tail calls into calls. Returns where each upvalue is first assigned."""
        size = 4 * self._size()
        code = array("I", self._take(size))
        stores: dict[int, int] = {}
        for position, instruction in enumerate(code):
            if instruction & OPCODE == TAILCALL:
                code[position] = instruction & KEEP_A_AND_B | CALL
            elif instruction & OPCODE == SETUPVAL:
                stores.setdefault(instruction >> 16 & 0xFF, position)
                self.assigns_anywhere = True
        self._bytes[self._at - size : self._at] = code.tobytes()
        return stores

    def _skip_constants(self) -> None:
        for _ in range(self._size()):
            tag = self._bytes[self._at]
            self._at += 9 if tag in NUMBER_TAGS else 1
            if tag in STRING_TAGS:
                self._string()

    def _size(self) -> int:
        size = 0
        while (byte := self._bytes[self._at]) < 0x80:
            size = (size | byte) << 7
            self._at += 1
        self._at += 1
        return size | byte & 0x7F

    def _string(self) -> bytearray:
        return self._take(max(self._size() - 1, 0))

    def _take(self, count: int) -> bytearray:
        self._at += count
        return self._bytes[self._at - count : self._at]


def _line(first_line: int, steps: bytearray, anchors: dict[int, int], position: int) -> int:
    line = first_line
    for index, step in enumerate(array("b", steps[: position + 1])):
        line = anchors.get(index, line + step)
    return line
