import json
from contextlib import closing
from importlib.util import find_spec
from typing import NamedTuple

import clusters
import pytest
from worlds import Clock, World

from questengine.cli import main


def pytest_addoption(parser):
    parser.addoption(
        "--database",
        choices=["sqlite", "postgres"],
        default="sqlite",
        help="what the `world` fixture keeps its game in; with postgres, a missing server is an error",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite: the test's world is always kept in a SQLite file")


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def cluster(pytestconfig):
    """A running PostgreSQL server. A test that stops it must start it again."""
    if not (clusters.programs() and find_spec("psycopg")):
        give_up = pytest.fail if pytestconfig.getoption("database") == "postgres" else pytest.skip
        give_up("PostgreSQL or psycopg is not installed")
    # Syncing guards only against a power cut, which no test makes, and would take most of the time.
    with closing(clusters.Cluster(fsync="off")) as started:
        yield started


@pytest.fixture
def postgres(cluster):
    """The URL of an empty PostgreSQL database."""
    url = cluster.new_database()
    yield url
    cluster.drop_database(url)  # far quicker now than once its files have reached the disk


@pytest.fixture
def postgres_schema(cluster):
    """The URL of an empty game in a database that the tests share."""
    url = cluster.new_schema()
    yield url
    cluster.drop_schema(url)


@pytest.fixture
def world(request, tmp_path, clock):
    """An empty world folder. Engines opened on it are closed after the test."""
    made = World(tmp_path / "world", clock)
    if request.config.getoption("database") == "postgres" and not request.node.get_closest_marker("sqlite"):
        made.db = request.getfixturevalue("postgres_schema")
    yield made
    made.close()


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(world, capsys, monkeypatch):
    """Runs a command line in this process, from inside the `world` folder."""
    monkeypatch.chdir(world.path)
    for name in ("QUESTENGINE_WORLD", "QUESTENGINE_DB", "QUESTENGINE_DEBUG", "FORCE_COLOR"):
        monkeypatch.delenv(name, raising=False)

    def run(*words):
        capsys.readouterr()
        code = main([str(word) for word in words])
        return Result(code, *capsys.readouterr())

    return run
