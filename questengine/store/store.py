"""Loading state, writing what a batch changed, and hearing what other engines changed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import msgspec
from sqlalchemy import bindparam, func, select

from questengine.errors import DamagedRow
from questengine.state import changes
from questengine.state.model import REQUEST_LIFETIME, Effect
from questengine.state.player import Player
from questengine.store import rows, schema, versions
from questengine.store.database import open_database
from questengine.store.rows import HOLDINGS, SHARED
from questengine.store.statements import ZERO
from questengine.store.writes import Subject, Writes

_subjects = msgspec.msgpack.Decoder(list[Subject]).decode
Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def _explained(
    method: Callable[Concatenate["Store", Arguments], Result],
) -> Callable[Concatenate["Store", Arguments], Result]:
    @wraps(method)
    def call(store: "Store", /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        try:
            return method(store, *args, **kwargs)
        except store.database.errors as error:
            raise store.database.explain(error) from error
        except (msgspec.DecodeError, KeyError) as error:
            raise DamagedRow(f"the database {store.database.name} has a damaged row: {error}") from error

    return call


class Store:
    """Every commit takes the next version and lists whom it touched. That is all that engines share."""

    def __init__(self, location: str | Path) -> None:
        self.database = open_database(location)
        self._sql = self.database.statements
        try:
            self._version = self._prepare()
        except BaseException:
            self.close()
            raise

    @_explained
    def _prepare(self) -> int:
        versions.prepare(self.database)
        return self._sql.latest_version()

    @_explained
    def news(self) -> set[Subject] | None:
        """What others have committed since the last call, or None if that is no longer known."""
        found = self._sql.commits_after(self._version)
        if found is None:
            with self.database.reading():
                versions.stored_version(self.database)
                self._version = self._sql.latest_version()
            return None
        subjects: set[Subject] = set()
        for _, touched in found:
            subjects.update(_subjects(touched))
        if found:
            self._version = found[-1][0]
        return subjects

    @_explained
    def load_players(self, ids: Sequence[int]) -> dict[int, Player]:
        tables = [schema.players, *(holding.table for holding in HOLDINGS.values())]
        owners, *held = self._sql.select_each(tables, ids)
        players = {}
        try:
            for row in owners:
                players[row[0]] = rows.read_player(*row)
            for (kind, holding), found in zip(HOLDINGS.items(), held, strict=True):
                for row in found:
                    players[row[0]].holding(kind)[row[1]] = holding.read(row)
        except (msgspec.DecodeError, KeyError) as error:
            raise msgspec.DecodeError(f"player {row[0]}: {error}") from error
        return players

    @_explained
    def load_shared(self, kind: int, keys: Sequence[int | str]) -> dict[int | str, Any]:
        table, _, read = SHARED[kind]
        return {row[0]: read(row) for row in self._sql.select(table, keys)}

    @_explained
    def due(self, now: float) -> tuple[list[int], list[int]]:
        timers, runs = schema.timers.c, schema.instances.c
        players = self._sql.query(
            ("timers",), lambda: select(timers.player).where(timers.due <= bindparam("now")), now
        )
        closing = self._sql.query(
            ("closing",),
            lambda: select(runs.run).where(runs.closes_at > ZERO, runs.closes_at <= bindparam("now")),
            now,
        )
        return sorted({player for (player,) in players}), [run for (run,) in closing]

    @_explained
    def next_due(self, after: float) -> float | None:
        def first(column: Any) -> float | None:
            earliest = select(func.min(column)).where(column > bindparam("after"))
            found: float | None = self._sql.query(("next", column.name), lambda: earliest, after)[0][0]
            return found

        return min(
            filter(None, map(first, (schema.timers.c.due, schema.instances.c.closes_at))), default=None
        )

    @_explained
    def outbox(self, after: int, limit: int) -> list[Effect]:
        return list(map(SHARED[changes.EFFECT].read, self._sql.page(schema.outbox, after, limit)))

    @_explained
    def player_names(self, after: int, limit: int) -> dict[int, str]:
        return {row[0]: row[1] for row in self._sql.page(schema.players, after, limit)}

    @_explained
    def backup(self, target: Path) -> None:
        self.database.backup(target)

    @_explained
    def close(self) -> None:
        try:
            self._sql.fold()
        finally:
            self.database.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Exclude other writers, and commit at the end. Call `news` inside, before `write`."""
        self._written = 0
        try:
            with self.database.writing():
                yield
        except self.database.errors as error:
            raise self.database.explain(error) from error
        if self._written:
            self._version = self._written
            self._sql.committed(self._version)

    def write(self, writes: Writes) -> None:
        version, by_table = self._version + 1, writes.by_table()
        self._sql.write(version, msgspec.msgpack.encode(writes.touched), by_table)
        for table, _, changed in by_table:
            if table is schema.requests:
                self._sql.drop_up_to(table.c.expires_at, min(row[-1] for row in changed) - REQUEST_LIFETIME)
        self._written = version
