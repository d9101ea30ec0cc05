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
from questengine.store.copying import explained
from questengine.store.database import is_postgres, open_database, sqlite_file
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


def default_file(cli: Invocation) -> Path:
    return cli.world / "db" / "game.sqlite"


def existing_location(cli: Invocation) -> str:
    location = _location(cli)
    if location == EMPTY:
        raise Stop("no_database", "--db must name a SQLite file or a PostgreSQL database")
    if lack := _lack(location):
        raise Stop("no_database", lack)
    return location


def is_no_world(error: ContentError) -> bool:
    return any(problem.code == "no-world" for problem in error.problems)


def _location(cli: Invocation) -> str:
    return str(default_file(cli)) if cli.db is None else cli.db


def location_to_read(cli: Invocation) -> str:
    """A database that is not there yet reads as an empty one."""
    lack = _lack(location := _location(cli))
    if lack and cli.db is not None:
        cli.warn(f"{lack} yet")
    return EMPTY if lack else location


def _lack(location: str) -> str:
    """What opening it would create, in words, or "" if nothing."""
    if not is_postgres(location):
        file = sqlite_file(location)
        return f"there is no database at {file}" if file and not file.exists() else ""
    with closing(open_database(location)) as database, explained(database), database.reading():
        return "" if versions.stored_version(database) else f"there is no game in {database.name}"


def _insist_on_a_world(cli: Invocation) -> None:
    """In the wrong folder, "no players" would mislead."""
    try:
        cli.open(db=EMPTY).close()
    except ContentError as error:
        if is_no_world(error):
            raise
