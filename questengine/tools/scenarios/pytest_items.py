"""A scenario file as a pytest test."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Final

import pytest

from questengine.problems import ContentError
from questengine.tools.scenarios.runner import run_scenario
from questengine.tools.scenarios.stage import Content

LOADED: Final = pytest.StashKey[dict[Path, Content | ContentError]]()


class ScenarioFile(pytest.File):
    def __init__(self, *, world: Path, **options: Any) -> None:
        super().__init__(**options)
        self.world = world

    def collect(self) -> Iterator[pytest.Item]:
        yield ScenarioItem.from_parent(self, name=self.path.stem, world=self.world)


class ScenarioItem(pytest.Item):
    def __init__(self, *, world: Path, **options: Any) -> None:
        super().__init__(**options)
        self.world = world

    def runtest(self) -> None:
        loaded = self.config.stash.setdefault(LOADED, {})
        if self.world not in loaded:
            try:
                loaded[self.world] = Content(self.world)
            except ContentError as error:
                loaded[self.world] = error
        content = loaded[self.world]
        if isinstance(content, ContentError):
            pytest.fail(f"the world cannot be loaded\n{content}", pytrace=False)
        result = run_scenario(content, self.path, self.config.getoption("--scenario-restart"))
        if result.failure:
            pytest.fail(result.failure.explain(result.file), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.name}"
