"""The tables. db/README.md says what each column means."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from sqlalchemy import (
    DDL,
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    event,
)

VERSION = "0001"
VERSION_TABLE = "questengine_version"

metadata = MetaData()

# SQLite's INTEGER has 64 bits, and only under that name does a key become the row's own ID.
Int64 = BigInteger().with_variant(Integer, "sqlite")
# Keys sort byte by byte in both databases, whatever the language of the server.
Name = Text().with_variant(Text(collation="C"), "postgresql")


class Details(Struct, omit_defaults=True, gc=False):
    """The JSON in `quests.details`. Most rows need none of it, and each column slows every write."""

    returns_at: float = 0.0
    stage: int = 1
    was_ready: bool = False
    given: Mapping[int, int] | None = None
    withheld: Mapping[int, int] | None = None


def _table(name: str, keys: dict[str, Any], /, **columns: Any) -> Table:
    return Table(
        name,
        metadata,
        *(Column(key, kind, primary_key=True, autoincrement=False) for key, kind in keys.items()),
        *(Column(column, kind, nullable=False) for column, kind in columns.items()),
        sqlite_with_rowid=len(keys) == 1,
    )


players = _table(
    "players",
    {"id": Int64},
    name=Text,
    description=Text,
    birth=Int64,
    serial=Int64,
    instance=Int64,
    menu=Text,
)
quests = _table(
    "quests",
    {"player": Int64, "quest": Int64},
    state=Text,
    completions=Int64,
    scripted=Integer,
    is_current=Integer,
    item=Int64,
    progress=Text,
    details=Text,
)
items = _table("items", {"player": Int64, "item": Int64}, count=Int64)
variables = _table("variables", {"player": Int64, "name": Name}, value=Text)
timers = _table("timers", {"player": Int64, "handle": Int64}, due=Double, event=Int64, args=Text, quest=Int64)

world_variables = _table("world_variables", {"name": Name}, value=Text)
instances = _table(
    "instances", {"run": Int64}, instance=Int64, closes_at=Double, players=Text, variables=Text
)
outbox = _table("outbox", {"id": Int64}, player=Int64, name=Text, args=Text)
counters = _table("counters", {"name": Name}, value=Int64)
requests = _table("requests", {"id": Name}, fingerprint=LargeBinary, reply=LargeBinary, expires_at=Double)
commits = _table("commits", {"version": Int64}, touched=LargeBinary)

# With room on its page, PostgreSQL rewrites a row without touching the index.
for _rewritten in (players, quests, items, variables):
    _roomy = DDL("ALTER TABLE %(table)s SET (fillfactor = 70)")  # type: ignore[no-untyped-call]
    event.listen(_rewritten, "after_create", _roomy.execute_if(dialect="postgresql"))

Index("timers_by_due", timers.c.due)
Index("instances_by_closing", instances.c.closes_at)
Index("requests_by_expiry", requests.c.expires_at)
