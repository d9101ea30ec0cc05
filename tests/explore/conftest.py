import pytest

from questengine.tools.explore import explore, saving
from questengine.tools.scenarios.runner import run_scenario
from questengine.tools.scenarios.stage import Content


@pytest.fixture
def found(world):
    """Writes a world and explores it. Each finding's scenario is replayed from its file."""

    def run(lua=None, data=None, settings=None, **options):
        files = {"lua/npc/main.lua": lua, "data/tables.toml": data, "questengine.toml": settings}
        for name, text in files.items():
            if text is not None:
                world.write(name, text)
        result = explore(world.path, **{"seconds": 600, **options})
        paths = saving.save(result.findings, world.path / "findings")
        for finding, path in zip(result.findings, paths, strict=True):
            replay = run_scenario(Content(world.path), path)
            assert replay.ok == (finding.problem.code != "script-error"), replay.failure
        return result.findings

    return run
