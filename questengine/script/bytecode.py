"""Two things that only compiled Lua 5.4 shows: tail calls, and assignments to captured locals."""

from array import array
from collections.abc import Iterator, Sequence
from typing import Final

from msgspec import Struct

HEADER_SIZE: Final = 32
SETUPVAL: Final = 10
CALL: Final = 68
TAILCALL: Final = 69
# Jumps, closings and the rest that the compiler adds: they may never run, or raise no line event.
UNSEEN: Final = frozenset({46, 47, 48, 54, 56, 81, 82})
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
        self._line_info: list[tuple[int, bytearray, dict[int, int], Sequence[int]]] = []
        self.assignments = list(self._function().values())  # to locals from outside the function

    def without_tail_calls(self) -> bytes:
        """`return f()` would lose its frame, and with it the line that an error must name."""
        return bytes(self._bytes)

    def executable_lines(self) -> set[int]:
        """The lines that hold a statement: not a bare `end` or `else`."""
        return {
            line
            for first_line, steps, anchors, code in self._line_info
            for line, instruction in zip(_lines(first_line, steps, anchors), code[:-1], strict=False)
            if instruction & OPCODE not in UNSEEN
        }

    def _function(self) -> dict[int, Assignment]:
        self.source = self._string().decode() or self.source
        first_line = self._size()
        self._size()
        self._at += 3
        code, stores = self._code()
        self._skip_constants()
        upvalues = self._take(3 * self._size())
        inherited = [self._nested() for _ in range(self._size())]
        steps = self._take(self._size())
        anchors = {self._size(): self._size() for _ in range(self._size())}
        for _ in range(self._size()):
            self._string(), self._size(), self._size()
        names = [self._string() for _ in range(self._size())]
        self._line_info.append((first_line, steps, anchors, code))
        assigned = {index: found for child in inherited for index, found in child.items()}
        for index, position in stores.items():
            assigned[index] = Assignment(
                names[index].decode(), list(_lines(first_line, steps, anchors))[position]
            )
        self._upvalues = upvalues
        return assigned

    def _nested(self) -> dict[int, Assignment]:
        """A nested function's assignments that reach past its parent, by the parent's upvalue."""
        assigned = self._function()
        links = self._upvalues
        return {links[3 * index + 1]: found for index, found in assigned.items() if not links[3 * index]}

    def _code(self) -> tuple[Sequence[int], dict[int, int]]:
        """Turn tail calls into calls. Returns the code, and where each upvalue is first assigned."""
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
        return code, stores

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


def _lines(line: int, steps: bytearray, anchors: dict[int, int]) -> Iterator[int]:
    """The line of each instruction."""
    for position, step in enumerate(array("b", steps)):
        line = anchors.get(position, line + step)
        yield line
