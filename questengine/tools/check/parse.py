"""Reading a script's statements, with Lua's rules of scope."""

import re
from collections.abc import Iterable
from typing import Final

import tree_sitter_lua
from tree_sitter import Language, Node, Parser

from questengine.tools.check.expressions import ExpressionReader, parts
from questengine.tools.check.literals import with_plain_line_ends
from questengine.tools.check.tree import (
    Assignment,
    Expression,
    Field,
    Function,
    Global,
    Local,
    LocalUse,
    Script,
)

LUA: Final = Language(tree_sitter_lua.language())
# The grammar reserves `global`, as Lua 5.5 does, and stops at a NUL. Text is read from the real source.
UNLIKE_LUA_54: Final = re.compile(rb"g(?=lobal\b)|\0")
WITH_BLOCKS: Final = ("if_statement", "while_statement", "do_statement", "for_statement", "repeat_statement")


def parse(file: str, code: str) -> Script | None:
    """None for the rare valid script that the grammar cannot read, or that nests too deep."""
    script = Script(file, with_plain_line_ends(code).encode())
    root = Parser(LUA).parse(UNLIKE_LUA_54.sub(b"_", script.source)).root_node
    if root.has_error:
        return None
    try:
        _Reader(script).statements(root)
    except RecursionError:
        return None
    return script


class _Reader(ExpressionReader):
    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self._depth = 0
        self._hidden: list[tuple[str, Local | None]] = []  # what each declaration hides, until its block ends

    def statements(self, block: Node) -> None:
        previous = None
        for node in parts(block):
            assigned = len(self.script.assignments)
            self._statement(node)
            if node.type == "assignment_statement" and previous and self.script.assignments[assigned:]:
                self._note_run_on(previous, node)
            previous = node

    def function_body(self, node: Node, is_method: bool = False) -> Function:
        outer, mark = self.function, self._enter()
        function = self.function = Function(node.start_byte, outer)
        names, body = node.child_by_field_name("parameters"), node.child_by_field_name("body")
        function.parameters = [
            self._declare(node, name) for name in ["self"] * is_method + self._names(names)
        ]
        if body:
            self.statements(body)
        self._leave(mark)
        self.function = outer
        return function

    def _statement(self, node: Node) -> None:
        kind = node.type
        if kind == "function_call":
            self.expression(node)
        elif kind == "assignment_statement":
            targets, values = parts(node)
            self._assign(parts(targets), self.expressions(values))
        elif kind == "variable_declaration":
            self._local(parts(node)[0])
        elif kind == "function_declaration":
            self._function_declaration(node)
        elif kind == "return_statement":
            results = [result for listed in parts(node) for result in self.expressions(listed)]
            if results and not self._depth:
                self.script.result = results[0]
        elif kind in WITH_BLOCKS:
            self._compound(node)

    def _compound(self, node: Node) -> None:
        mark = self._enter()
        for part in parts(node):
            if part.type == "block":
                self.statements(part)
            elif part.type in ("elseif_statement", "else_statement"):
                self._forget(mark)
                self._compound(part)
            elif part.type in ("for_numeric_clause", "for_generic_clause"):
                names, *values = parts(part)
                for value in values:
                    (self.expressions if value.type == "expression_list" else self.expression)(value)
                for name in self._names(names) or [self.text(names)]:
                    self._declare(part, name)
            else:
                self.script.conditions.append(self.expression(part))
        self._leave(mark)

    def _local(self, node: Node) -> None:
        names, values = parts(node) if node.type == "assignment_statement" else (node, None)
        given = iter(self.expressions(values) if values else ())
        for name in self._names(names):
            self._declare(node, name, next(given, None))

    def _function_declaration(self, node: Node) -> None:
        name = parts(node)[0]
        if node.children[0].type == "local":
            local = self._declare(name, self.text(name))
            local.value = self.function_body(node)
        else:
            self._assign([name], [self.function_body(node, name.type == "method_index_expression")])

    def _assign(self, targets: Iterable[Node], values: Iterable[Expression]) -> None:
        given = iter(values)
        for node in targets:
            target, value = self.variable(node), next(given, Expression(node.start_byte))
            if isinstance(target, LocalUse):
                target.local.reassigned = True
            elif isinstance(target, Global | Field):
                self.script.assignments.append(Assignment(target, value, self.function, not self._depth))

    def _note_run_on(self, previous: Node, node: Node) -> None:
        between = self.script.source[previous.end_byte : node.start_byte]
        if previous.type == "variable_declaration" and b"\n" not in between:
            names = self._names(parts(previous)[0])
            if len(names) == 1:
                self.script.run_ons.append(
                    (previous.start_byte, self.scope[names[0]], self.script.assignments[-1])
                )

    def _names(self, node: Node | None) -> list[str]:
        return [self.text(part) for part in node.named_children if part.type == "identifier"] if node else []

    def _declare(self, node: Node, name: str, value: Expression | None = None) -> Local:
        self._hidden.append((name, self.scope.get(name)))
        local = self.scope[name] = Local(node.start_byte, name, self.function, value)
        self.script.locals.append(local)
        return local

    def _enter(self) -> int:
        self._depth += 1
        return len(self._hidden)

    def _leave(self, mark: int) -> None:
        self._depth -= 1
        self._forget(mark)

    def _forget(self, mark: int) -> None:
        while len(self._hidden) > mark:
            name, hidden = self._hidden.pop()
            if hidden:
                self.scope[name] = hidden
            else:
                del self.scope[name]
