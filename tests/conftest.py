import pytest
from worlds import Clock, World


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def world(tmp_path, clock):
    """An empty world folder. Engines opened on it are closed after the test."""
    made = World(tmp_path / "world", clock)
    yield made
    made.close()
