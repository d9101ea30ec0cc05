"""The values at which a variable or a count makes a difference. Beyond the last, all are alike."""

from collections import defaultdict
from typing import Any, Final

from questengine.content import conditions
from questengine.rules.index import COLLECT
from questengine.tools.check import World
from questengine.tools.check.engine_calls import EngineCall
from questengine.tools.check.facts import PREFIX
from questengine.tools.check.tree import Expression, Operation, Script
from questengine.tools.explore.moves import Part

LOWEST_CEILING: Final = 2
FEW: Final = 7
LARGEST_GUESS: Final = {"item": 100, "var": 10_000, "world": 10_000}
READERS: Final = {
    "GetVar": ("var", "name"),
    "AddVar": ("var", "name"),
    "GetWorldVar": ("world", "name"),
    "AddWorldVar": ("world", "name"),
    "CountItem": ("item", "item"),
}


class Landmarks:
    def __init__(self, world: World) -> None:
        self.compared: defaultdict[str, list[Any]] = defaultdict(list)  # by file, every constant
        self.of_scripts: defaultdict[Part, dict[Any, bool]] = defaultdict(dict)  # whether it is a guess
        self.kept_results: set[str] = set()  # the file:line of each call whose result is used
        self._ceilings: dict[Part, float] = {}
        self._unplaced: defaultdict[str, list[Any]] = defaultdict(list)
        self._placed: set[tuple[Part, str]] = set()
        self._program = world.program
        self._calls: dict[Expression, EngineCall] = {call.call: call for call in world.calls}
        for script in world.scripts:
            self._read_script(script)
        if tables := world.catalogue:
            for quest in tables.quests.values():
                self._read_condition(quest.requires, False)
                for goal in quest.objectives:
                    for item in goal.targets if goal.kind == COLLECT else ():
                        self._raise_ceiling(("item", item), goal.count)
            for trigger in tables.triggers:
                self._read_condition(trigger.requires, True)

    def ceiling(self, part: Part) -> float:
        return self._ceilings.get(part, LOWEST_CEILING)

    def add(self, part: Part, value: Any, guessed: bool = False) -> None:
        known = self.of_scripts[part]
        known[value] = guessed and known.get(value, True)
        self._raise_ceiling(part, value)

    def read_in(self, part: Part, file: str) -> None:
        """A script has read the part. If the text did not say what with, any loose comparison may be it."""
        if (part, file) not in self._placed and part[0] in LARGEST_GUESS:
            self._placed.add((part, file))
            for value in self._unplaced[file]:
                if isinstance(value, str) or 0 < value <= LARGEST_GUESS[part[0]]:
                    self.add(part, value, guessed=part[0] != "item")
            if part[0] != "item" and part not in self.of_scripts:  # it may be an index, or a modulus
                self._raise_ceiling(part, FEW)

    def _raise_ceiling(self, part: Part, value: Any) -> None:
        if type(value) in (int, float):
            self._ceilings[part] = max(self.ceiling(part), abs(value) + 1)

    def _read_condition(self, condition: conditions.Condition | None, for_a_script: bool) -> None:
        note = self.add if for_a_script else self._raise_ceiling
        for part, value in stated_values(condition):
            note(part, value)

    def _read_script(self, script: Script) -> None:
        used = [each.value for each in script.locals] + [each.value for each in script.assignments]
        for comparison in (*script.comparisons, *script.orderings):
            used += comparison.operands
            self._read_comparison(script, comparison)
        kept = (each for each in used if each is not None and each in self._calls)
        self.kept_results.update(f"{script.file}:{script.place(each.at)[0]}" for each in kept)

    def _read_comparison(self, script: Script, comparison: Operation) -> None:
        sides = [self._program.resolve(each) for each in comparison.operands]
        constants: list[Any] = [each for each in map(self._program.constant, sides) if each is not None]
        calls = [self._calls[side] for side in sides if side in self._calls]
        parts = [part for call in calls if (part := self._part_read(call))]
        self.compared[script.file] += constants
        if not constants and comparison.operator not in ("==", "~="):
            # Such as `gold >= row.price`: the number is somewhere in the file.
            numbers = {each.value for each in script.literals if type(each.value) is int}
            for limit in set(LARGEST_GUESS.values()):
                self._unplaced[script.file].append(max((n for n in numbers if n <= limit), default=1))
        for value in constants:
            is_past = comparison.operator in (">", "<=") and type(value) in (int, float)
            for each in (value, value + 1) if is_past else (value,):
                for part in parts:
                    self.add(part, each)
                    self._placed.add((part, script.file))
                if not parts and (not calls or any(self._reader(call) for call in calls)):
                    self._unplaced[script.file].append(each)

    def _reader(self, call: EngineCall) -> tuple[str, str] | None:
        return READERS.get(call.function.name.removeprefix(PREFIX))

    def _part_read(self, call: EngineCall) -> Part | None:
        reader = self._reader(call)
        key = self._program.constant(call.named(reader[1])) if reader else None
        return (reader[0], key) if reader and key is not None else None


def stated_values(condition: conditions.Condition | None) -> list[tuple[Part, Any]]:
    """The values that would turn each comparison of a condition."""
    found: list[tuple[Part, Any]] = []
    for node in conditions.walk(condition) if condition else ():
        if isinstance(node, conditions.Has):
            found.append((("item", node.item), node.count))
        elif isinstance(node, conditions.Compare):
            for side, other in ((node.left, node.right), (node.right, node.left)):
                if isinstance(other, conditions.Constant) and not isinstance(side, conditions.Constant):
                    part = ("var", side.name) if isinstance(side, conditions.Var) else ("quest", side.quest)
                    found += ((part, value) for value in _around(other.value, node.operator))
    return found


def _around(value: Any, operator: str) -> list[Any]:
    if isinstance(value, bool):
        return [value, not value]
    if isinstance(value, str):
        return [value, "other"] if operator == "~=" else [value]
    return [value] if operator in ("==", ">=") else [value, value + 1, value - 1]
