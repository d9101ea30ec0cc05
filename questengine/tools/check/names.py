"""Which globals a script can count on, and which functions the engine will call."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Final

from questengine.rules.scripts import EVENT_HOOK, INSTANCE_HOOK, NPC_HOOK, QUEST_HOOK
from questengine.script.host import Global as Loaded
from questengine.script.registry import Registry
from questengine.script.sources import LOADED_AT_START
from questengine.tools.check import sandbox
from questengine.tools.check.engine_calls import EngineCall
from questengine.tools.check.facts import Possible
from questengine.tools.check.program import Program, module_files
from questengine.tools.check.spelling import Speller
from questengine.tools.check.tree import Assignment, Function, Script

ANY_HOOK: Final = re.compile(
    "|".join(hook.pattern for hook in (NPC_HOOK, EVENT_HOOK, QUEST_HOOK, INSTANCE_HOOK))
)


def is_hook(name: str) -> bool:
    return ANY_HOOK.fullmatch(name) is not None


class Names:
    def __init__(
        self,
        program: Program,
        registry: Registry,
        loaded: Mapping[str, Loaded] | None,
        unread: Collection[str],
        calls: Sequence[EngineCall],
    ) -> None:
        self._program, self._loaded, self._unread, self._calls = program, loaded, unread, calls
        self._computed = Possible(program, program.computed_globals)
        self.unrequired = self._find_unrequired()
        self._known = {*sandbox.provided(), *(function.name for function in registry), *(loaded or ())}
        self._known.update(
            name
            for name, places in program.definitions.items()
            if any(script.file not in self.unrequired for script, _ in places)
        )

    def exists(self, name: str) -> bool:
        return (
            name in self._known or name in self._unread or (self._loaded is None and name in self._computed)
        )

    def advice(self, name: str) -> str:
        """What to do about a global that does not exist."""
        for script, _ in self._program.definitions.get(name, ()):
            module = script.file.removeprefix("lua/lib/").removesuffix(".lua").replace("/", ".")
            return f'it is in {script.file}, which nothing loads; write require("{module}")'
        return self._speller.suggest(name)

    def definitions(self) -> Iterator[tuple[str, Script, Assignment]]:
        """The first assignment of each global that a file makes as it loads."""
        for name, places in self._program.definitions.items():
            for script, assignment in places:
                if assignment.function is None:
                    yield name, script, assignment
                    break

    @cached_property
    def functions(self) -> dict[str, tuple[Script, Function]]:
        values = ((name, script, assignment.value) for name, script, assignment in self.definitions())
        return {name: (script, value) for name, script, value in values if isinstance(value, Function)}

    @cached_property
    def option_functions(self) -> set[str]:
        arguments = (argument for call in self._calls for argument in call.with_role("function"))
        return {name for name in map(self._program.constant, arguments) if isinstance(name, str)}

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self._known)

    def _find_unrequired(self) -> set[str]:
        program = self._program
        names = [
            program.constant(name) for script in program.scripts.values() for name in program.requires(script)
        ]
        required = {file for name in names for file in module_files(str(name))}
        required.update(found.file for found in (self._loaded or {}).values())
        return {
            file
            for file in program.scripts
            if not file.startswith(LOADED_AT_START)
            and None not in names
            and file not in required
            and PurePosixPath(file).stem not in self._unread
        }
