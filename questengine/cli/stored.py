"""The database, for commands that only look at it: they never create one, and most need no content."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from questengine import ContentError, NotFound, Snapshot
from questengine.cli.failures import Stop
from questengine.cli.invocation import Invocation
from questengine.content import Catalogue
from questengine.engine import reads
from questengine.engine.session import Session
from questengine.rules.turn import Turn
from questengine.rules.values import LARGEST
from questengine.store import versions
from questengine.store.database import open_database, sqlite_file
from questengine.store.store import Store

EMPTY = ":memory:"


@contextmanager
def open_store(cli: Invocation) -> Iterator[Store]:
    location = location_to_read(cli)
    if location == EMPTY and cli.db is None:
        _insist_on_a_world(cli)
    with closing(Store(location)) as store:
        yield store


def stored_player(cli: Invocation, player_id: int) -> Snapshot:
    """A player as last saved, for when the content cannot be loaded."""
    with open_store(cli) as store:
        player = store.load_players([player_id]).get(player_id) if 0 < player_id <= LARGEST else None
        if player is None:
            raise NotFound("unknown_player", f"there is no player {player_id}")
        player.mission = next((quest for quest, run in player.quests.items() if run.current), 0)
        return reads.snapshot(Turn(Catalogue(), Session(store, None, None)), player)


def existing_file(cli: Invocation) -> Path:
    file = sqlite_file(_location(cli))
    if file is None:
        raise Stop("no_database", "--db must name a SQLite file")
    if not file.exists():
        raise Stop("no_database", f"there is no database at {file}")
    return file


def back_up(source: Path, target: Path) -> None:
    """Copies the database in the format that it has: opening a Store would migrate it first."""
    with closing(open_database(source)) as database:
        try:
            versions.stored_version(database)
        except database.errors as error:
            raise database.explain(error) from error
        database.backup(target)


def is_no_world(error: ContentError) -> bool:
    return any(problem.code == "no-world" for problem in error.problems)


def _location(cli: Invocation) -> str:
    return str(cli.world / "db" / "game.sqlite") if cli.db is None else cli.db


def location_to_read(cli: Invocation) -> str:
    """A database that is not there yet reads as an empty one."""
    file = sqlite_file(location := _location(cli))
    if file is None or file.exists():
        return location
    if cli.db is not None:
        cli.warn(f"there is no database at {file} yet")
    return EMPTY


def _insist_on_a_world(cli: Invocation) -> None:
    """In the wrong folder, "no players" would mislead."""
    try:
        cli.open(db=EMPTY).close()
    except ContentError as error:
        if is_no_world(error):
            raise
