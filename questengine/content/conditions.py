"""A `requires` cell as a tree. `str()` of a node gives it back as Lua."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct


class Var(Struct, frozen=True):
    name: str


class Completions(Struct, frozen=True):
    quest: int


class Constant(Struct, frozen=True):
    value: bool | int | float | str


Operand = Var | Completions | Constant


class Compare(Struct, frozen=True):
    left: Operand
    operator: Literal["==", "~=", "<", "<=", ">", ">="]
    right: Operand


class Done(Struct, frozen=True):
    quest: int


class Active(Struct, frozen=True):
    quest: int


class Has(Struct, frozen=True):
    item: int
    count: int = 1


class Not(Struct, frozen=True):
    part: Condition


class And(Struct, frozen=True):
    parts: tuple[Condition, ...]


class Or(Struct, frozen=True):
    parts: tuple[Condition, ...]


Condition = Compare | Done | Active | Has | Not | And | Or
