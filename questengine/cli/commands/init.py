"""Starting a world."""

from pathlib import Path
from typing import Annotated

import typer

from questengine.cli.declare import WORLD, command
from questengine.cli.failures import Stop
from questengine.cli.invocation import Invocation


@command(WORLD, example="init my-world")
def init(
    cli: Invocation,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, or one that holds no world.")],
) -> None:
    """Make a small working world to start from. Never overwrites a file."""
    from questengine.tools.init import Occupied, create_world

    try:
        written = create_world(folder)
    except Occupied as error:
        raise Stop("occupied", f"{error}, so nothing was written; choose another folder") from None
    place = f'"{folder}"' if " " in str(folder) else folder
    cli.show(
        {"ok": True, "world": folder, "files": written},
        [
            f"Made a world in {folder}:",
            *(f"  {name}" for name in written),
            "Try it:",
            f"  cd {place}",
            "  questengine play",
        ],
    )
