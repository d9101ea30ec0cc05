"""A game's own functions, named by `plugins` in questengine.toml."""

import importlib
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from questengine.problems import ContentError, Problem
from questengine.script.registry import Registry


def with_plugins(base: Registry | None, world: Path, modules: Sequence[str]) -> Registry:
    """`base`, or the standard functions, and those of every Registry at the top of each module."""
    registry = Registry()
    registry.include(Registry.standard() if base is None else base)
    problems = []
    for module in modules:
        try:
            _include(registry, world, module)
        except Exception as error:  # a plugin can raise anything
            problems.append(_problem(world, module, error))
    if problems:
        raise ContentError(problems)
    return registry


def _include(registry: Registry, world: Path, module: str) -> None:
    sys.path.insert(0, folder := str(world.resolve()))
    try:
        importlib.invalidate_caches()
        found = [
            value for value in vars(importlib.import_module(module)).values() if isinstance(value, Registry)
        ]
    finally:
        sys.path.remove(folder)
    if not found:
        raise LookupError("it has no Registry; write `registry = Registry()` and declare functions on that")
    for declared in found:
        registry.include(declared)


def _problem(world: Path, module: str, error: Exception) -> Problem:
    file, line = "questengine.toml", 0
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    for path, number in [
        *places,
        *([(error.filename, error.lineno)] if isinstance(error, SyntaxError) else []),
    ]:
        if path and Path(path).is_relative_to(world.resolve()) and "site-packages" not in path:
            file, line = Path(path).relative_to(world.resolve()).as_posix(), number or 0
    return Problem(
        "plugin", file, line, f"the plugin {module} cannot be loaded: {type(error).__name__}: {error}"
    )
