import json
from typing import NamedTuple

import pytest

from questengine.cli import main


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


@pytest.fixture
def starter(cli):
    """The same, in the starter world with player 1."""
    assert cli("init", ".").code == cli("player", "create", 1, "Ada").code == 0
    return cli
