"""Conditions whose answer is always the same."""

from collections.abc import Iterator
from typing import Final

from questengine.problems import did_you_mean
from questengine.rules.values import show
from questengine.state.model import ACTIVE, DONE, FAILED, NEVER_TAKEN, READY
from questengine.tools.check.engine_calls import called
from questengine.tools.check.rule import Finding, rule
from questengine.tools.check.tree import Call, Constant, Expression, Literal, Operation
from questengine.tools.check.world import World

STATES: Final = (NEVER_TAKEN.state, ACTIVE, READY, DONE, FAILED)
GETTERS: Final = ("Lua_Mession_GetVar", "Lua_Mession_GetWorldVar", "Lua_Mession_GetInstanceVar")


@rule(
    "always-true",
    "warning",
    bad='if Lua_Mession_CountItem(p, 300) then print("has one") end',
    good='if Lua_Mession_CountItem(p, 300) > 0 then print("has one") end',
)
def always_true(world: World) -> Iterator[Finding]:
    """A number is used as a condition. In Lua 0 is true, and a variable that was never set reads as 0."""
    program, may_be_false = world.program, _may_be_false(world)
    for script in world.scripts:
        for test in _tests(script.conditions):
            value = program.resolve(test)
            function = called(value, program, world.registry)
            if function is None or not isinstance(value, Call):
                continue
            if function.returns in ("integer", "number"):
                message = f"{function.name} gives a number, and in Lua even 0 is true"
                yield Finding((script, test.at), message, "compare it, as in `> 0` or `== 0`")
            elif function.name in GETTERS and value.arguments and world.catalogue:
                name = program.constant(value.arguments[-1])
                if isinstance(name, str) and name not in may_be_false:
                    message = f'"{name}" reads as 0 until it is set, and in Lua even 0 is true'
                    yield Finding((script, test.at), message, "compare it, as in `== true` or `~= 0`")


@rule(
    "unknown-state",
    bad='print(Lua_Mession_GetState(p, 1) == "complete")',
    good='print(Lua_Mession_GetState(p, 1) == "done")',
)
def unknown_state(world: World) -> Iterator[Finding]:
    """A quest's state is compared with something that is not a state."""
    for script in world.scripts:
        for comparison in script.comparisons:
            for one, other in (comparison.operands, comparison.operands[::-1]):
                state = world.program.constant(other)
                if state is None or state in STATES:
                    continue
                function = called(world.program.resolve(one), world.program, world.registry)
                if function and function.name == "Lua_Mession_GetState":
                    advice = did_you_mean(str(state).lower(), STATES) or f"the states are {', '.join(STATES)}"
                    yield Finding((script, other.at), f"a quest's state is never {show(state)}", advice)


def _may_be_false(world: World) -> set[Constant]:
    declared = world.catalogue.settings.vars if world.catalogue else {}
    names: set[Constant] = {name for name, value in declared.items() if isinstance(value, bool)}
    for call in world.facts.calls_of("SetVar SetWorldVar SetInstanceVar"):
        value = world.program.resolve(call.named("value"))
        if not isinstance(value, Literal) or value.value is False:
            names.add(world.program.constant(call.named("name")))
    return names


def _tests(conditions: list[Expression]) -> Iterator[Expression]:
    """The parts of conditions that are each taken as true or false."""
    waiting = list(conditions)
    while waiting:
        test = waiting.pop()
        if isinstance(test, Operation) and test.operator in ("and", "or", "not", "()"):
            waiting += test.operands
        else:
            yield test
