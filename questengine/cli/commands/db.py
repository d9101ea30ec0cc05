"""Looking after the database."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from questengine.cli.declare import OPERATE, command, groups
from questengine.cli.invocation import Invocation

groups["db"] = "Look after the database."


@command(OPERATE, name="db backup", example="db backup\ndb backup before-patch.sqlite")
def backup(
    cli: Invocation,
    target: Annotated[
        Path | None,
        typer.Argument(
            help="A new file, or a folder for a dated one; by default, the database's own folder."
        ),
    ] = None,
) -> None:
    """Copy the database, even while a server writes to it. Never overwrites a file."""
    from questengine.cli import stored

    source = stored.existing_file(cli)
    target = target or source.parent
    if target.is_dir():
        target /= f"{source.name}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.backup"
    stored.back_up(source, target)
    size = target.stat().st_size
    cli.show({"ok": True, "backup": target, "bytes": size}, [f"Backed up to {target} ({size:,} bytes)."])
