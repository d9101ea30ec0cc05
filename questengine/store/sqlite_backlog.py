"""Commits that append players' rows to a backlog, which is folded into the tables now and then.

Rewriting a row writes its whole page, and the players of one commit seldom share a page.
"""

import logging
import math
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Final, TypeAlias

import msgspec
from sqlalchemy import Dialect, MetaData, Table, bindparam, func, null, select

from questengine.store.backlog import Backlog
from questengine.store.rows import Row, TableWrites
from questengine.store.sqlite_statements import SqliteStatements
from questengine.store.sqlite_views import LOGGED, PREFIX, commits

logger = logging.getLogger("questengine")

Transaction: TypeAlias = Callable[[], AbstractContextManager[None]]

# These bound what a fold, a newly opened engine and a query of the views must read.
MOST_COMMITS: Final = 128  # a power of two
MOST_BYTES: Final = 8 << 20
UNKNOWN: Final = -1

FOLDED: Final = {table: table.to_metadata(MetaData(), name=PREFIX + table.name) for table in LOGGED}

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(dict[str, list[Row]]).decode


class BacklogStatements(SqliteStatements):
    def __init__(
        self, dialect: Dialect, cursor: sqlite3.Cursor, reading: Transaction, writing: Transaction
    ) -> None:
        super().__init__(dialect, cursor)
        self._reading, self._writing = reading, writing
        self._backlog = Backlog(LOGGED)
        self._folded = self._read = UNKNOWN  # the backlog holds the commits after the one, up to the other
        self._appended: dict[str, list[Row]] = {}
        self._appended_bytes = 0
        self._unfolded = 0  # this engine's last commit, until it folds

    def select_each(self, tables: Sequence[Table], keys: Sequence[object]) -> list[list[Row]]:
        with self._reading():
            self._catch_up()
            owners = self._current(tables[0], keys)
            present = [row[0] for row in owners]
            return [owners, *(self._current(table, present) for table in tables[1:])]

    def page(self, table: Table, after: int, limit: int) -> list[Row]:
        """The view would do, but it parses the whole backlog for each page."""
        if table not in FOLDED:
            return super().page(table, after, limit)
        found: list[Row] = []
        with self._reading():
            self._catch_up()
            while len(found) < limit:
                stored = super().page(FOLDED[table], after, limit)
                last = stored[-1][0] if len(stored) == limit else math.inf
                found += self._backlog.laid_over(stored, table, self._backlog.players(table, after, last))
                if len(stored) < limit:
                    break
                after = stored[-1][0]
        return found[:limit]

    def write(self, version: int, touched: bytes, writes: Sequence[TableWrites]) -> None:
        self._appended = {}
        for table, gone, changed in writes:
            if table in FOLDED:
                self._appended[table.name] = gone + changed
            else:
                self.apply(table, gone, changed)
        document = _encode(self._appended)
        self._appended_bytes = len(document)
        self.execute(("commit",), commits.insert, [(version, touched, document.decode())])

    def committed(self, version: int) -> None:
        self._unfolded = version
        if self._read == version - 1:  # saves reading it back
            self._backlog.add(self._appended)
            self._read = version
        self._appended = {}
        # By this commit's size alone, so that no engine needs to know what the others have appended.
        period = MOST_COMMITS >> (self._appended_bytes * MOST_COMMITS // MOST_BYTES).bit_length()
        if not period or version % period == 0:
            self.fold()

    def fold(self) -> None:
        """A transaction of its own, which changes nothing that anyone sees. So it may fail, and wait."""
        version, self._unfolded = self._unfolded, 0
        if not version:
            return
        try:
            with self._reading():
                self._catch_up()  # most of the work, while others can still write
            with self._writing():
                if self.commits_after(version) is None:  # migrated or restored meanwhile
                    return
                self._catch_up()
                self._fold_in()
        except Exception as error:  # the commit has been made, so its caller must get the replies
            logger.warning("recent commits are safe, but could not be folded into the tables yet: %s", error)
        else:
            self._start_after(self._read)

    def latest_version(self) -> int:
        self._start_after(UNKNOWN)  # it may be of another history
        return super().latest_version()

    def _fold_in(self) -> None:
        for table, gone, changed in self._backlog.by_table():
            self.apply(FOLDED[table], gone, changed)
        self.execute(
            ("fold",),
            lambda: commits.update().where(commits.c.version > bindparam("folded")).values(changes=null()),
            [(self._folded,)],
        )
        self.prune(self._read)

    def _current(self, table: Table, players: Sequence[object]) -> list[Row]:
        if table not in FOLDED:
            return self.select(table, players)
        return self._backlog.laid_over(self.select(FOLDED[table], players), table, players)

    def _catch_up(self) -> None:
        version, _, changes = commits.c
        [(folded,)] = self.query(("folded",), lambda: select(func.max(version)).where(changes.is_(None)))
        if (folded or 0) != self._folded:
            self._start_after(folded or 0)
        for number, document in self.query(
            ("backlog",),
            lambda: select(version, changes).where(version > bindparam("read")).order_by(version),
            self._read,
        ):
            self._backlog.add(_decode(document))
            self._read = number

    def _start_after(self, folded: int) -> None:
        self._backlog, self._folded, self._read = Backlog(LOGGED), folded, folded
