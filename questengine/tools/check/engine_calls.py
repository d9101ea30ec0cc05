"""Calls of registered functions, with each argument matched to its parameter."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from questengine.script.registry import Function, Parameter, Registry
from questengine.tools.check.program import Program
from questengine.tools.check.spelling import Speller
from questengine.tools.check.tree import Call, Dots, Expression, Global, Script


class EngineCall(Struct, eq=False):
    script: Script
    call: Call
    function: Function
    arguments: list[tuple[Parameter, Expression]]  # none if their count is wrong
    rest: list[Expression]
    open_ended: bool  # the last argument may be any number of values
    miscounted: bool

    @property
    def is_plugin(self) -> bool:
        return not self.function.implementation.__module__.startswith("questengine.")

    def with_role(self, *roles: str) -> list[Expression]:
        return [argument for parameter, argument in self.arguments if parameter.kind.role in roles]

    def named(self, name: str) -> Expression:
        """The argument, or an unknown value if it cannot be told."""
        for parameter, argument in self.arguments:
            if parameter.name == name:
                return argument
        return Expression(self.call.at)


def called(expression: Expression, program: Program, registry: Registry) -> Function | None:
    """The registered function that the expression is a call of."""
    return registry.get(program.global_name(expression.callee)) if isinstance(expression, Call) else None


def engine_calls(program: Program, registry: Registry) -> Iterator[EngineCall]:
    for script in program.scripts.values():
        for call in script.calls:
            if function := called(call, program, registry):
                yield _match(script, call, function, program, registry)


def misspelt_calls(
    program: Program, registry: Registry, exists: Callable[[str], bool]
) -> Iterator[EngineCall]:
    """Calls of unknown functions, as they were probably meant."""
    speller = Speller(function.name for function in registry)
    for script in program.scripts.values():
        for call in script.calls:
            name = call.callee.name if isinstance(call.callee, Global) else ""
            if name and not exists(name) and (function := registry.get(speller.nearest(name))):
                yield _match(script, call, function, program, registry)


def _match(
    script: Script, call: Call, function: Function, program: Program, registry: Registry
) -> EngineCall:
    given, parameters = call.arguments, function.parameters
    open_ended = False
    if given and isinstance(given[-1], Call | Dots):
        inner = called(given[-1], program, registry)
        open_ended = inner is None or len(inner.results) != 1
    if function.ignored_first and (open_ended or len(given) > len(parameters)):
        given = given[1:]
    too_few = not open_ended and len(given) < sum(parameter.required for parameter in parameters)
    too_many = function.rest is None and len(given) - open_ended > len(parameters)
    if too_few or too_many:
        return EngineCall(script, call, function, [], [], open_ended, True)
    matched = list(zip(parameters, given, strict=False))
    return EngineCall(script, call, function, matched, given[len(parameters) :], open_ended, False)
