"""All of a world's scripts together: who defines each global, and what an expression must stand for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Final

from questengine.tools.check.tree import (
    Assignment,
    Call,
    Constant,
    Expression,
    Field,
    Function,
    Global,
    Literal,
    LocalUse,
    Operation,
    Script,
    Table,
)

MAX_STEPS: Final = 12  # of one name standing for another
MAX_PIECES: Final = 200


def module_files(name: str) -> tuple[str, str]:
    path = "lua/lib/" + name.replace(".", "/")
    return f"{path}.lua", f"{path}/init.lua"


def _is_require(call: Call) -> bool:
    return isinstance(call.callee, Global) and call.callee.name == "require" and bool(call.arguments)


class Program:
    def __init__(self, scripts: Mapping[str, Script]) -> None:
        self.scripts = scripts
        self.definitions: dict[str, list[tuple[Script, Assignment]]] = defaultdict(list)
        self.computed_globals: list[Expression] = []  # each `key` of `_G[key] = ...`
        self._unsure_keys: set[Constant] = set()
        to_fields = []
        for script in scripts.values():
            for assignment in script.assignments:
                if isinstance(assignment.target, Global):
                    self.definitions[assignment.target.name].append((script, assignment))
                else:
                    to_fields.append((assignment.target, assignment.value))
        for field, value in to_fields:
            self._assign_field(field, value)

    @cached_property
    def mentioned(self) -> set[Constant]:
        """Every global that is read, and every string, number and key that is written."""
        scripts = self.scripts.values()
        names = {read.name for script in scripts for read in script.reads}
        targets = (each.target for script in scripts for each in script.assignments)
        keys = {self.constant(target.key) for target in targets if isinstance(target, Field)}
        return names | keys | {literal.value for script in scripts for literal in script.literals}

    @cached_property
    def own_calls(self) -> list[tuple[Script, Call, Function]]:
        """Each call of a function that a script defines."""
        return [
            (script, call, callee)
            for script in self.scripts.values()
            for call in script.calls
            if isinstance(callee := self.resolve(call.callee), Function)
        ]

    def resolve(self, expression: Expression, steps: int = MAX_STEPS) -> Expression:
        """Follow names that are given a value only once."""
        while steps and type(expression) is not Literal:
            if (meaning := self._meaning(expression, steps := steps - 1)) is None:
                break
            expression = meaning
        return expression

    def constant(self, expression: Expression, steps: int = MAX_STEPS) -> Constant:
        """None for nil, and for what is known only when it runs."""
        found = self.resolve(expression, steps)
        return found.value if isinstance(found, Literal) else None

    def pieces(self, expression: Expression) -> list[Expression]:
        """What is joined by `..` to make a text, each resolved."""
        found: list[Expression] = []
        waiting = [expression]
        for _ in range(MAX_PIECES):
            if not waiting:
                break
            piece = self.resolve(waiting.pop())
            if isinstance(piece, Operation) and piece.operator == "..":
                waiting += reversed(piece.operands)
            else:
                found.append(piece)
        return found + waiting[::-1]

    def global_name(self, expression: Expression) -> str:
        """The engine's global that this stands for, also through `local say = Lua_Mession_Say`; or ""."""
        if type(expression) is Global and expression.name not in self.definitions:
            return expression.name
        found = self.resolve(expression)
        return found.name if isinstance(found, Global) and found.name not in self.definitions else ""

    def member_name(self, expression: Expression) -> str:
        """Such as `math.floor`, for a field of one of the engine's globals; or ""."""
        if isinstance(expression, Field) and isinstance(expression.key, Literal):
            library = self.global_name(expression.table)
            return library and f"{library}.{expression.key.value}"
        return ""

    def lacks(self, table: Table, key: Constant) -> bool:
        """Whether the table certainly has no such field."""
        if key in table.fields or None in table.fields or not self._unsure_keys.isdisjoint((key, None)):
            return False
        return "__index" not in self.mentioned

    def requires(self, script: Script) -> Iterator[Expression]:
        """The name in each of its `require` calls."""
        return (call.arguments[0] for call in script.calls if _is_require(call))

    def _meaning(self, expression: Expression, steps: int) -> Expression | None:
        if isinstance(expression, LocalUse):
            return None if expression.local.reassigned else expression.local.value
        if isinstance(expression, Global):
            found = self.definitions.get(expression.name, ())
            return found[0][1].value if len(found) == 1 and found[0][1].function is None else None
        if isinstance(expression, Field):
            table, key = self.resolve(expression.table, steps), self.constant(expression.key, steps // 4)
            if isinstance(table, Table) and None not in table.fields and key not in self._unsure_keys:
                values = table.fields.get(key, ())
                return values[0] if len(values) == 1 else None
        elif isinstance(expression, Operation) and expression.operator in ("()", "-"):
            if expression.operator == "()":
                return expression.operands[0]
            value = None if expression.operands[1:] else self.constant(expression.operands[0], steps)
            return Literal(expression.at, -value) if isinstance(value, int | float) else None
        elif isinstance(expression, Call) and _is_require(expression):
            files = module_files(str(self.constant(expression.arguments[0], steps // 4)))
            return next((self.scripts[file].result for file in files if file in self.scripts), None)
        return None

    def _assign_field(self, field: Field, value: Expression) -> None:
        table, key = self.resolve(field.table), self.constant(field.key)
        if isinstance(table, Table):
            table.fields.setdefault(key, []).append(value)
        elif self.global_name(table) == "_G":
            self.computed_globals.append(field.key)
        else:
            self._unsure_keys.add(key)
