"""The first format. A migration is never edited, so it repeats what schema.py said at the time."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TYPES: dict[str, Any] = {
    "id": sa.BigInteger().with_variant(sa.Integer, "sqlite"),
    "flag": sa.Integer,
    "time": sa.Double,
    "text": sa.Text,
    "key": sa.Text().with_variant(sa.Text(collation="C"), "postgresql"),
    "blob": sa.LargeBinary,
}
# Each table's key, then its other columns.
TABLES = {
    "players": ("id:id", "name:text description:text birth:id serial:id instance:id menu:text"),
    "quests": (
        "player:id quest:id",
        "state:text completions:id scripted:flag is_current:flag item:id progress:text details:text",
    ),
    "items": ("player:id item:id", "count:id"),
    "variables": ("player:id name:key", "value:text"),
    "timers": ("player:id handle:id", "due:time event:id args:text quest:id"),
    "world_variables": ("name:key", "value:text"),
    "instances": ("run:id", "instance:id closes_at:time players:text variables:text"),
    "outbox": ("id:id", "player:id name:text args:text"),
    "counters": ("name:key", "value:id"),
    "requests": ("id:key", "fingerprint:blob reply:blob expires_at:time"),
    "commits": ("version:id", "touched:blob"),
}


def _columns(words: str, **options: Any) -> list[sa.Column[Any]]:
    pairs = (word.split(":") for word in words.split())
    return [sa.Column(name, TYPES[kind], nullable=False, **options) for name, kind in pairs]


def upgrade() -> None:
    for name, (key, others) in TABLES.items():
        keys = _columns(key, primary_key=True, autoincrement=False)
        op.create_table(name, *keys, *_columns(others), sqlite_with_rowid=len(keys) == 1)
    op.create_index("timers_by_due", "timers", ["due"])
    op.create_index("instances_by_closing", "instances", ["closes_at"])
    op.create_index("requests_by_expiry", "requests", ["expires_at"])
