"""Lets pytest collect *.scenario files. Every project loads this, so the engine waits until one is found."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("questengine").addoption(
        "--scenario-restart",
        action="store_true",
        help="restart the quest engine after each step of a scenario",
    )


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if not file_path.name.lower().endswith((".scenario", ".scenario.txt")):
        return None
    # Other tools use the extension too: ours lie inside a world.
    world = next((folder for folder in file_path.parents if _is_world(folder, file_path)), None)
    if world is None or file_path.name.startswith((".", "~$")):
        return None
    from questengine.tools.scenarios.pytest_items import ScenarioFile

    return ScenarioFile.from_parent(parent, path=file_path, world=world)


def _is_world(folder: Path, file: Path) -> bool:
    beside = file.relative_to(folder).parts[0].lower() == "scenarios"
    has_content = (folder / "lua").is_dir() or (folder / "data").is_dir()
    return (beside and has_content) or (folder / "questengine.toml").is_file()
