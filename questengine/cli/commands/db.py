"""Looking after the database."""

from contextlib import ExitStack
from datetime import UTC, datetime
from typing import Annotated

import typer

from questengine.cli.declare import OPERATE, command, groups
from questengine.cli.failures import Stop
from questengine.cli.invocation import Invocation

groups["db"] = "Look after the database."


@command(OPERATE, name="db backup", example="db backup\ndb backup before-patch.sqlite")
def backup(
    cli: Invocation,
    target: Annotated[
        str | None,
        typer.Argument(
            help="A new file, or a folder for a dated one; by default, the database's own folder, "
            "or the world's db folder for PostgreSQL."
        ),
    ] = None,
) -> None:
    """Copy the database to a SQLite file, even while a server writes to it. Never overwrites a file."""
    from questengine.cli import stored
    from questengine.store.database import sqlite_file
    from questengine.tools.copying import back_up

    source = stored.existing_location(cli)
    beside = sqlite_file(source) or stored.default_file(cli)
    file = beside.parent if target is None else sqlite_file(target)
    if file is None:
        raise Stop("usage", "a backup is a file; to copy into another database, use `questengine db copy`")
    if target is None or file.is_dir():
        file /= f"{beside.name}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.backup"
    back_up(source, file)
    size = file.stat().st_size
    cli.show({"ok": True, "backup": file, "bytes": size}, [f"Backed up to {file} ({size:,} bytes)."])


@command(
    OPERATE,
    name="db copy",
    example="db copy db/game.sqlite postgresql://quests@localhost/game\n"
    "db copy postgresql://quests@localhost/game local.sqlite",
)
def copy(
    cli: Invocation,
    source: Annotated[str, typer.Argument(help="A SQLite file or a PostgreSQL URL. It is only read.")],
    target: Annotated[str, typer.Argument(help="A file or a URL that holds no game.")],
) -> None:
    """Copy a whole game to another database: all of it, or nothing.

    To move a live game, stop its servers first: what they commit after the copy has begun stays behind.
    """
    from questengine.tools.copying import copy_database

    if cli.db_is_typed:
        raise Stop("usage", "db copy takes no --db; name both databases, as in `db copy SOURCE TARGET`")
    with ExitStack() as stack:
        bar = None

        def progress(done: int, total: int) -> None:
            nonlocal bar
            bar = bar or stack.enter_context(cli.progress("Copying rows", total))
            bar(done)

        copied = copy_database(source, target, progress)
    players, rows = copied.rows["players"], sum(copied.rows.values())
    cli.show(
        {
            "ok": True,
            "source": copied.source,
            "target": copied.target,
            "players": players,
            "rows": copied.rows,
        },
        [
            f"Copied {players:,} player{'s' * (players != 1)} from {copied.source} to {copied.target}.",
            f"Verified: all {rows:,} rows arrived.",
        ],
    )
