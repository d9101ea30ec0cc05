"""What a world's scripts can do to quests, bags and variables, as far as can be told without running them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Final

from questengine.tools.check.engine_calls import EngineCall
from questengine.tools.check.program import Program
from questengine.tools.check.tree import (
    Call,
    Constant,
    Expression,
    Field,
    Function,
    Global,
    Literal,
    LocalUse,
    Operation,
)

PREFIX: Final = "Lua_Mession_"


class Possible:
    """The values that some arguments can have."""

    def __init__(
        self, program: Program, arguments: Iterable[Expression], unread: Collection[str] = ()
    ) -> None:
        self.values: set[Constant] = set()
        self.open = False  # some argument is not a constant
        self._computed = self._passed = False
        self._starts: set[str] = set()
        self._ends: set[str] = set()
        self._unread = unread
        for argument in arguments:
            self._add(program.pieces(argument))

    def __contains__(self, value: Constant) -> bool:
        """Whether it cannot be ruled out."""
        return self._passed or self.likely(value, ())

    def likely(self, value: Constant, loose: Collection[Constant]) -> bool:
        """Stricter than `in`: what is handed on from elsewhere is taken to be one of `loose`."""
        if value in self.values or self._computed or str(value) in self._unread:
            return True
        if isinstance(value, str) and (self._starts or self._ends):
            cuts = range(len(value) + 1)
            if any(value[:cut] in self._starts or value[cut:] in self._ends for cut in cuts):
                return True
        return self._passed and value in loose

    def _add(self, pieces: Sequence[Expression]) -> None:
        first, last = pieces[0], pieces[-1]
        constants = [piece.value for piece in pieces if isinstance(piece, Literal)]
        if len(constants) == len(pieces):
            self.values.add("".join(map(str, constants)) if pieces[1:] else constants[0])
            return
        self.open = True
        if isinstance(first, Literal):
            self._starts.add(str(first.value))
        elif isinstance(last, Literal):
            self._ends.add(str(last.value))
        elif pieces[1:] or _is_computed(first):
            self._computed = True
        else:
            self._passed = True


def _is_computed(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.operator not in ("and", "or")
    # The current mission is one that was accepted before, so it is nothing new.
    return isinstance(expression, Call) and getattr(expression.callee, "name", "") != f"{PREFIX}GetID"


class Facts:
    """A call counts wherever it stands, even in a function that nothing runs."""

    def __init__(self, program: Program, calls: Sequence[EngineCall], unread: Collection[str]) -> None:
        self._program, self._unread = program, unread
        self._calls: dict[str, list[EngineCall]] = defaultdict(list)
        self._all_calls = calls
        # A game's own function may do anything with what it is given.
        self.plugin_calls = [call for call in calls if call.is_plugin]
        for call in calls:
            self._calls[call.function.name.removeprefix(PREFIX)].append(call)
        self.quests_accepted = self._possible("Accept SetID", "quest", "quest")
        self.quests_made_current = self._possible("SetID", "quest")
        self.quests_handed_in = self._possible("Submit Done", "quest", "quest")
        self.quests_given_up = self._possible("Abandon Fail", "quest")
        self.items_given = self._possible("GiveItem", "item", "item")
        self.variables_set = self._possible("SetVar AddVar", "name", "variable")
        self.world_variables_set = self._possible("SetWorldVar AddWorldVar", "name")
        self.instance_variables_set = self._possible("SetInstanceVar AddInstanceVar", "name")

    def calls_of(self, names: str) -> list[EngineCall]:
        """`names` are separated by spaces, and have no `Lua_Mession_`."""
        return [call for name in names.split() for call in self._calls[name]]

    @cached_property
    def reports(self) -> set[tuple[str | None, Constant]]:
        """The kind and target of each report; None for either if it is not a constant."""
        constant, found = self._program.constant, set()
        for call in self.calls_of("Report"):
            kind = constant(call.named("kind"))
            found.add((kind.lower() if isinstance(kind, str) else None, constant(call.named("target"))))
        return found

    @cached_property
    def loose(self) -> set[Constant]:
        """Constants that could reach an argument by way of a table or a function."""
        direct = {argument for call in self._all_calls for _, argument in call.arguments}
        scripts = self._program.scripts.values()
        uses = Counter(argument.local for argument in direct if isinstance(argument, LocalUse))
        direct.update(local.value for local, count in uses.items() if local.value and count == local.reads)
        return {literal.value for script in scripts for literal in script.literals if literal not in direct}

    @cached_property
    def offering_functions(self) -> set[Function]:
        """Those from which `Lua_Mession_OfferQuests` may be reached."""
        program = self._program
        callers: dict[Expression, list[Function | None]] = defaultdict(list)
        waiting = [call.call.function for call in self.calls_of("OfferQuests Events")]
        for script in program.scripts.values():
            for made in script.calls:
                callee = program.resolve(made.callee)
                if isinstance(callee, Function):
                    callers[callee].append(made.function)
                elif not _is_harmless(callee, program, self._unread):
                    waiting.append(made.function)
        for call in self._all_calls:
            for argument in call.with_role("function"):
                target = program.resolve(Global(0, str(program.constant(argument))))
                (callers[target] if isinstance(target, Function) else waiting).append(call.call.function)
        found = set()
        while waiting:
            if (function := waiting.pop()) and function not in found:
                found.add(function)
                waiting += [function.parent, *callers[function]]
        return found

    def _possible(self, functions: str, parameter: str, plugin_role: str = "") -> Possible:
        arguments = [call.named(parameter) for call in self.calls_of(functions)]
        if plugin_role:
            arguments += (argument for call in self.plugin_calls for argument in call.with_role(plugin_role))
        return Possible(self._program, arguments, self._unread)


def _is_harmless(callee: Expression, program: Program, unread: Collection[str]) -> bool:
    """Whether it is one of the engine's or Lua's own functions, and calls nothing that it is given."""
    name = program.global_name(callee.table if isinstance(callee, Field) else callee)
    is_own = name.startswith(PREFIX) or name not in unread
    return is_own and name not in ("", "_G", "pcall", "xpcall")
