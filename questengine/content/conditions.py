"""A `requires` cell as a tree. `str()` of a node gives it back as Lua."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

Operator = Literal["==", "~=", "<", "<=", ">", ">="]
ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Var(Struct, frozen=True):
    name: str

    def __str__(self) -> str:
        return self.name


class Completions(Struct, frozen=True):
    quest: int

    def __str__(self) -> str:
        return f"completions({self.quest})"


class Constant(Struct, frozen=True):
    value: bool | int | float | str

    def __str__(self) -> str:
        if isinstance(self.value, str):
            return f'"{self.value.translate(str.maketrans(ESCAPES))}"'
        return str(self.value).lower()


Operand = Var | Completions | Constant


class Compare(Struct, frozen=True):
    left: Operand
    operator: Operator
    right: Operand

    def __str__(self) -> str:
        return f"{self.left} {self.operator} {self.right}"


class Done(Struct, frozen=True):
    quest: int

    def __str__(self) -> str:
        return f"done({self.quest})"


class Active(Struct, frozen=True):
    quest: int

    def __str__(self) -> str:
        return f"active({self.quest})"


class Has(Struct, frozen=True):
    item: int
    count: int = 1

    def __str__(self) -> str:
        return f"has({self.item})" if self.count == 1 else f"has({self.item}, {self.count})"


class Not(Struct, frozen=True):
    part: Condition

    def __str__(self) -> str:
        return f"not {bracketed(self.part, Compare, And, Or)}"


class And(Struct, frozen=True):
    parts: tuple[Condition, ...]

    def __str__(self) -> str:
        return " and ".join(bracketed(part, And, Or) for part in self.parts)


class Or(Struct, frozen=True):
    parts: tuple[Condition, ...]

    def __str__(self) -> str:
        return " or ".join(bracketed(part, Or) for part in self.parts)


Condition = Compare | Done | Active | Has | Not | And | Or
Node = Condition | Operand


def bracketed(part: Condition, *looser: type[Condition]) -> str:
    return f"({part})" if isinstance(part, looser) else str(part)


def walk(node: Node) -> Iterator[Node]:
    """The node, then every condition and operand inside it, from left to right."""
    yield node
    if isinstance(node, And | Or):
        for part in node.parts:
            yield from walk(part)
    elif isinstance(node, Not):
        yield from walk(node.part)
    elif isinstance(node, Compare):
        yield node.left
        yield node.right
