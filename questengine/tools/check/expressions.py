"""From tree-sitter's nodes to expressions."""

from tree_sitter import Node

from questengine.tools.check import literals
from questengine.tools.check.tree import (
    Call,
    Constant,
    Dots,
    Expression,
    Field,
    Function,
    Global,
    Literal,
    Local,
    LocalUse,
    Operation,
    Script,
    Table,
)

WORDS: dict[str, Constant] = {"nil": None, "true": True, "false": False}
INDEXING = ("dot_index_expression", "method_index_expression", "bracket_index_expression")


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


class ExpressionReader:
    def __init__(self, script: Script) -> None:
        self.script = script
        self.scope: dict[str, Local] = {}
        self.function: Function | None = None

    def function_body(self, node: Node, is_method: bool = False) -> Function:
        raise NotImplementedError

    def text(self, node: Node) -> str:
        return self.script.source[node.start_byte : node.end_byte].decode()

    def expressions(self, node: Node) -> list[Expression]:
        return [self.expression(part) for part in node.named_children if not part.is_extra]

    def expression(self, node: Node) -> Expression:
        kind, at = node.type, node.start_byte
        if kind == "identifier" or kind in INDEXING:
            return self._note_read(self.variable(node))
        if kind in ("number", "string"):
            read = literals.number if kind == "number" else literals.string
            self.script.literals.append(literal := Literal(at, read(self.script.source[at : node.end_byte])))
            return literal
        if kind == "function_call":
            name, arguments = parts(node)
            is_method = name.type == "method_index_expression"
            call = Call(at, self.expression(name), self.expressions(arguments), self.function, is_method)
            self.script.calls.append(call)
            return call
        if kind == "binary_expression":
            return self._chain(node)
        if kind == "unary_expression":
            return Operation(at, node.children[0].type, self.expressions(node))
        if kind == "parenthesized_expression":
            return Operation(at, "()", self.expressions(node))
        if kind == "table_constructor":
            return self._table(node)
        if kind == "function_definition":
            return self.function_body(node)
        return Literal(at, WORDS[kind]) if kind in WORDS else Dots(at)

    def variable(self, node: Node) -> Expression:
        """A name or a field, which may be about to be assigned."""
        at = node.start_byte
        if node.type == "identifier":
            name = self.text(node)
            if name in self.scope:
                return LocalUse(at, self.scope[name])
            return Expression(at) if "_ENV" in self.scope else Global(at, "_G" if name == "_ENV" else name)
        owner, index = parts(node)
        table = self.expression(owner)
        in_brackets = node.type == "bracket_index_expression"
        key = self.expression(index) if in_brackets else Literal(index.start_byte, self.text(index))
        if isinstance(table, Global) and table.name == "_G" and isinstance(key, Literal):
            return Global(at, str(key.value))
        return Field(at, table, key)

    def _note_read(self, variable: Expression) -> Expression:
        if isinstance(variable, LocalUse):
            variable.local.reads += 1
        elif isinstance(variable, Global):
            self.script.reads.append(variable)
        elif isinstance(variable, Field):
            self.script.fields.append(variable)
        return variable

    def _chain(self, node: Node) -> Operation:
        """Read without recursion, since Lua sets no limit on a chain's length."""
        chain, waiting = Operation(node.start_byte, _operator(node), []), parts(node)[::-1]
        is_comparison = chain.operator in ("==", "~=")
        while waiting:
            part = waiting.pop()
            if part.type == "binary_expression" and not is_comparison and _operator(part) == chain.operator:
                waiting += parts(part)[::-1]
            else:
                chain.operands.append(self.expression(part))
        if is_comparison:
            self.script.comparisons.append(chain)
        elif chain.operator in ("<", "<=", ">", ">="):
            self.script.orderings.append(chain)
        return chain

    def _table(self, node: Node) -> Table:
        table, position = Table(node.start_byte, {}), 0
        for field in parts(node):
            *name, value = parts(field)
            if not name:
                key: Expression = Literal(value.start_byte, position := position + 1)
            elif field.children[0].type == "[":
                key = self.expression(name[0])
            else:
                self.script.literals.append(key := Literal(field.start_byte, self.text(name[0])))
            known = key.value if isinstance(key, Literal) else None
            table.fields.setdefault(known, []).append(self.expression(value))
        return table


def _operator(node: Node) -> str:
    return next(child.type for child in node.children if not child.is_named)
