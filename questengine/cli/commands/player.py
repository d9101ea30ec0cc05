"""Creating, showing, listing, deleting and moving players."""

import json
from contextlib import ExitStack
from operator import itemgetter
from pathlib import Path
from typing import Annotated

import typer

import questengine as qe
from questengine.cli import paging
from questengine.cli.acting import Player, RequestId, act
from questengine.cli.console import one_line
from questengine.cli.declare import READ, command, groups
from questengine.cli.invocation import Invocation
from questengine.cli.render import Names
from questengine.cli.views import snapshot_lines

groups["player"] = "Create, show, list, delete and move players."


@command(READ, name="player create", example="player create 1 Ada")
def create(
    cli: Invocation,
    player: Player,
    name: Annotated[str, typer.Argument(help="The player's name.")],
    request_id: RequestId = None,
) -> int:
    """Add a player, with the starting values of `[vars]`."""
    return act(cli, qe.CreatePlayer(player, name, request_id=request_id))


@command(READ, name="player show", example="player show 1")
def show(cli: Invocation, player: Player) -> None:
    """Show a player's quests, bag, variables and timers."""
    from questengine.cli import stored

    try:
        with cli.open_to_read() as engine:
            snapshot = engine.player(player)
            cli.show(snapshot, snapshot_lines(snapshot, Names(engine)))
    except qe.ContentError as error:
        if stored.is_no_world(error) and cli.db is None:
            raise
        cli.err.lines(map(str, error.problems))
        cli.warn("the world cannot be loaded, so this is the player as last saved")
        snapshot = stored.stored_player(cli, player)
        cli.show(snapshot, snapshot_lines(snapshot, Names(None)))


@command(READ, name="player list", example="player list --limit 20")
def list_(cli: Invocation, after: paging.After = 0, limit: paging.Limit = None) -> None:
    """List the players, in order of ID."""
    from questengine.cli.stored import open_store

    with open_store(cli) as store:
        players = paging.rows(
            lambda start, size: [
                {"id": id_, "name": name} for id_, name in store.player_names(start, size).items()
            ],
            itemgetter("id"),
            after,
            limit,
        )
        cli.show_rows(players, lambda row: f"{row['id']}  {one_line(str(row['name']))}", "No players.")


@command(READ, name="player delete", example="player delete 1")
def delete(cli: Invocation, player: Player, request_id: RequestId = None) -> int:
    """Remove a player and all that they have."""
    return act(cli, qe.DeletePlayer(player, request_id=request_id))


@command(READ, name="player export", example="player export 1 ada.json")
def export(
    cli: Invocation,
    player: Player,
    file: Annotated[Path | None, typer.Argument(help="A new file; by default, standard output.")] = None,
) -> None:
    """Write all of a player as JSON, for a bug report or another database."""
    from questengine.tools.init import create_file

    with cli.open_to_read() as engine:
        document = engine.export_player(player)
    if file is None:
        cli.out.json(json.loads(document))
        return
    with ExitStack() as undo:
        create_file(file, document, undo)
        undo.pop_all()
    cli.show({"ok": True, "file": file}, [f"Wrote player {player} to {file}."])


@command(READ, name="player import", example="player import ada.json --as 2")
def import_(
    cli: Invocation,
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="What `player export` wrote.")],
    player: Annotated[
        int | None, typer.Option("--as", min=1, metavar="ID", help="An ID in place of the player's own.")
    ] = None,
) -> int:
    """Create a player from an exported file. Never replaces one."""
    from questengine.content.text import read_text
    from questengine.engine.transfer import ImportPlayer

    # As text first, since PowerShell's `>` writes UTF-16.
    document = read_text(file, str(file)).encode()
    return act(cli, ImportPlayer(document, player or 0))
