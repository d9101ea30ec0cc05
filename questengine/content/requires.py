"""Parses a `requires` cell, with Lua's precedence: or, and, comparisons, not."""

from collections.abc import Callable
from typing import cast, get_args

from questengine.content.cells import CellError, spelled
from questengine.content.conditions import (
    Active,
    And,
    Compare,
    Completions,
    Condition,
    Constant,
    Done,
    Has,
    Node,
    Not,
    Operand,
    Operator,
    Or,
    Var,
)
from questengine.content.tokens import Token, bad_condition, tokenize
from questengine.problems import did_you_mean

MAX_DEPTH = 32
END = "the end"
OPERATORS = get_args(Operator)
KEYWORDS = ("and", "or", "not")
FUNCTIONS: dict[str, tuple[Callable[..., Node], int, str]] = {
    # name: the node, its most arguments, an example
    "done": (Done, 1, "done(5)"),
    "active": (Active, 1, "active(5)"),
    "completions": (Completions, 1, "completions(5) < 3"),
    "has": (Has, 2, "has(300) or has(300, 2)"),
}


def requires(value: object) -> Condition | None:
    source = spelled(value)
    return None if source == "0" else parse(source)


def parse(source: str) -> Condition:
    parser = Parser(tokenize(source))
    node = parser.disjunction(0)
    parser.expect(END)
    return condition(node)


class Parser:
    def __init__(self, tokens: list[Token]) -> None:
        self.ahead = [END, *reversed(tokens)]

    def accept(self, token: str) -> bool:
        found = self.ahead[-1] == token
        if found:
            self.ahead.pop()
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.unexpected(token)

    def unexpected(self, wanted: str) -> CellError:
        found = str(self.ahead[-1])
        if found not in KEYWORDS and found.lower() in KEYWORDS:
            advice = f"write {found.lower()} in lower case"
        elif ")" in (wanted, found):
            advice = "check that each ( has its ), with whole conditions between them"
        else:
            advice = "join whole conditions with and or or, as in level >= 5 and done(3)"
        return bad_condition(f"expected {wanted} but found {found}", advice)

    def disjunction(self, depth: int) -> Node:
        return self.joined("or", Or, lambda: self.joined("and", And, lambda: self.comparison(depth)))

    def joined(self, word: str, join: type[And | Or], part: Callable[[], Node]) -> Node:
        parts = [part()]
        while self.accept(word):
            parts.append(part())
        return parts[0] if len(parts) == 1 else join(tuple(map(condition, parts)))

    def comparison(self, depth: int) -> Node:
        left = self.unary(depth)
        if self.ahead[-1] not in OPERATORS:
            return left
        operator = cast(Operator, self.ahead.pop())
        right = self.unary(depth)
        if self.ahead[-1] in OPERATORS:
            raise bad_condition("comparisons cannot be chained", "write level > 1 and level < 5")
        return compare(operand(left), operator, operand(right))

    def unary(self, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise bad_condition(f"the condition nests more than {MAX_DEPTH} deep", "use fewer brackets")
        if self.accept("not"):
            part = self.unary(depth + 1)
            if self.ahead[-1] in OPERATORS:
                message = f"not applies to {part} alone, before the comparison is made"
                raise bad_condition(message, "put the comparison in brackets, as in not (level > 5)")
            return Not(condition(part))
        if self.accept("("):
            inner = self.disjunction(depth + 1)
            self.expect(")")
            return inner
        return self.value()

    def value(self) -> Node:
        token = self.ahead[-1]
        if isinstance(token, str) and (not token.isidentifier() or token.lower() in KEYWORDS):
            raise self.unexpected("a value")
        self.ahead.pop()
        if isinstance(token, Constant):
            return token
        if self.accept("("):
            return self.call(token)
        if token == "nil":
            raise bad_condition("a variable is never nil", "an unset variable reads as 0, so compare with 0")
        if token.lower() in ("true", "false"):
            raise bad_condition(f"{token} would be read as a variable", f"write {token.lower()}")
        return Var(token)

    def call(self, name: str) -> Node:
        if name not in FUNCTIONS:
            advice = did_you_mean(name.lower(), FUNCTIONS) or f"the functions are {', '.join(FUNCTIONS)}"
            raise bad_condition(f"there is no function {name}", advice)
        node, most, example = FUNCTIONS[name]
        arguments: list[int] = []
        while not arguments or self.accept(","):
            token = self.ahead.pop()
            number = token.value if isinstance(token, Constant) else None
            if type(number) is not int or number < 1 or len(arguments) == most:
                wanted = "an ID and perhaps a count" if most == 2 else "one ID"
                raise bad_condition(f"{name} takes {wanted}, from 1 up", f"write it like {example}")
            arguments.append(number)
        self.expect(")")
        return node(*arguments)


def condition(node: Node) -> Condition:
    if isinstance(node, Constant):
        advice = "write a test such as done(5) or level >= 5; for no condition, empty the cell"
        raise bad_condition(f"{node} alone is not a condition", advice)
    if isinstance(node, Var | Completions):
        # An unset variable is 0, which Lua counts as true.
        raise bad_condition(f"{node} alone is not a condition", f"compare it, as in {node} > 0")
    return node


def operand(node: Node) -> Operand:
    if not isinstance(node, Var | Completions | Constant):
        raise bad_condition(f"{node} is a condition and cannot be compared", "use it alone, or after not")
    return node


def compare(left: Operand, operator: Operator, right: Operand) -> Compare:
    node = Compare(left, operator, right)
    sorts = {sort_of(left), sort_of(right)} - {None}
    if len(sorts) > 1:
        raise bad_condition(f"{node} compares different types", "compare numbers with numbers, unquoted")
    if bool in sorts and operator not in ("==", "~="):
        raise bad_condition(f"{node} puts true and false in order", "compare them with == or ~=")
    return node


def sort_of(side: Operand) -> type | None:
    """The type that one side is sure to have, with every number a float."""
    if isinstance(side, Var):
        return None
    return float if isinstance(side, Completions) or type(side.value) is int else type(side.value)
