"""A script as the checks see it: what it reads, assigns and calls, with every local name resolved."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from msgspec import Struct

Constant = str | int | float | bool | None


class Expression(Struct, eq=False):
    """Also stands for any expression that no check looks into."""

    at: int  # a byte of the script


class Literal(Expression):
    value: Constant


class Dots(Expression):
    """`...`"""


class Global(Expression):
    name: str


class Local(Struct, eq=False):
    at: int
    name: str
    function: Function | None  # where it is declared; None for the file
    value: Expression | None = None
    reassigned: bool = False
    reads: int = 0


class LocalUse(Expression):
    local: Local


class Field(Expression):
    table: Expression
    key: Expression


class Operation(Expression):
    """One operand, or a chain of one operator, such as `a .. b .. c`. Brackets are the operator `()`."""

    operator: str
    operands: list[Expression]


class Table(Expression):
    fields: dict[Constant, list[Expression]]  # all that each key is ever given


class Function(Expression):
    parent: Function | None
    parameters: list[Local] = []


class Call(Expression):
    callee: Expression
    arguments: list[Expression]
    function: Function | None  # where it is made
    is_method: bool = False


class Assignment(Struct, eq=False):
    target: Global | Field
    value: Expression
    function: Function | None
    outermost: bool  # in no function, branch or loop


class Script:
    def __init__(self, file: str, source: bytes) -> None:
        self.file = file
        self.source = source
        self.reads: list[Global] = []
        self.fields: list[Field] = []  # those that are read
        self.assignments: list[Assignment] = []
        self.calls: list[Call] = []
        self.literals: list[Literal] = []
        self.conditions: list[Expression] = []
        self.comparisons: list[Operation] = []
        self.orderings: list[Operation] = []
        self.locals: list[Local] = []  # parameters too, nearly in the order written
        self.run_ons: list[tuple[int, Local, Assignment]] = []  # `local a b = 1`
        self.result: Expression | None = None  # what `require` gives

    def place(self, at: int) -> tuple[int, int]:
        """The line and the column, in characters, both from 1."""
        line = bisect_right(self._line_starts, at)
        return line, len(self.source[self._line_starts[line - 1] : at].decode(errors="replace")) + 1

    def locals_near(self, at: int, each_way: int = 25) -> list[Local]:
        """The nearest first."""
        index = bisect_right(self.locals, at, key=lambda local: local.at)
        return sorted(
            self.locals[max(index - each_way, 0) : index + each_way], key=lambda local: abs(local.at - at)
        )

    @cached_property
    def local_names(self) -> set[str]:
        return {local.name for local in self.locals}

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer(b"\n", self.source))]
