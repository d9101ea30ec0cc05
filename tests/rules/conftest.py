from functools import partial

import pytest
from rules.playing import Game


@pytest.fixture
def start(world):
    return partial(Game, world)


@pytest.fixture(params=[Game.restart, Game.reload], ids=["restart", "reload"])
def edit(request):
    """Change a running game's content, by each of the two ways that an edit arrives."""

    def apply(game, **content):
        game.rewrite(**content)
        request.param(game)

    return apply
