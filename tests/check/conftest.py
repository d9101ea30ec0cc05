import pytest

from questengine.tools.check import check_world
from questengine.tools.check.rule import EXAMPLE_SCRIPT, EXAMPLE_WORLD


@pytest.fixture
def check(world):
    """The problems of a small sound world with one more script, and any other files."""

    def problems(lua=None, files=(), base=EXAMPLE_WORLD, **options):
        for name, text in {**base, EXAMPLE_SCRIPT: lua, **dict(files)}.items():
            if text is not None:
                world.write(name, text)
        return check_world(world.path, **options)

    return problems


@pytest.fixture
def found(check):
    """Each problem's code and line."""
    return lambda *args, **options: [(problem.code, problem.line) for problem in check(*args, **options)]
