import pytest


@pytest.fixture
def starter(cli):
    """The command line, in the starter world with player 1."""
    assert cli("init", ".").code == cli("player", "create", 1, "Ada").code == 0
    return cli
