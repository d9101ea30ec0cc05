"""Creating the schema, migrating an older one and refusing a newer one."""

from __future__ import annotations

import logging
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Column, MetaData, PrimaryKeyConstraint, String, Table, func, inspect, select

from questengine.errors import StoreError
from questengine.store import schema

if TYPE_CHECKING:
    from questengine.store.database import Database

logger = logging.getLogger("questengine")

MIGRATIONS = Path(__file__).with_name("migrations")

# As Alembic would make it. Importing Alembic takes longer than all else, so only a migration does.
version_table = Table(
    schema.VERSION_TABLE,
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name=f"{schema.VERSION_TABLE}_pkc"),
)


def prepare(database: Database) -> None:
    with database.reading():
        version = stored_version(database)
    database.claim()
    if version == schema.VERSION:
        return
    with database.writing():
        version = stored_version(database)  # another process may have been first
        if version is None:
            with database.reshaping():
                create(database, schema.VERSION)
        elif version != schema.VERSION:
            _migrate(database, version)


def create(database: Database, version: str) -> None:
    database.make_room()
    if version != schema.VERSION:
        upgrade(database, version)
        return
    schema.metadata.create_all(database.connection, checkfirst=False)
    version_table.create(database.connection)
    database.connection.execute(version_table.insert().values(version_num=version))


def stored_version(database: Database) -> str | None:
    """None for an empty database. Raises StoreError for one that this release must not touch."""
    tables = inspect(database.connection).get_table_names()
    if not tables:
        return None
    version = database.connection.scalar(version_table.select()) if schema.VERSION_TABLE in tables else None
    if version is None:
        raise StoreError(f"the database {database.name} was not made by questengine; choose another")
    if version > schema.VERSION:
        raise StoreError(
            f"the database {database.name} has format {version}, which is newer than this questengine's "
            f"({schema.VERSION}); upgrade questengine"
        )
    return str(version)


def game_version(database: Database) -> str:
    version = stored_version(database)
    if version is None:
        raise StoreError(f"the database {database.name} holds no game")
    return version


def upgrade(database: Database, target: str) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": database.connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, target)


def _migrate(database: Database, version: str) -> None:
    copy = database.keep_copy(f"format-{version}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}")
    try:
        with database.reshaping():
            upgrade(database, schema.VERSION)
    except Exception as error:  # a migration can raise anything
        raise StoreError(
            f"the database {database.name} could not be migrated, and is unchanged: {error}"
        ) from error
    # A gap in the versions makes each running engine look at the format again.
    latest = database.connection.scalar(select(func.max(schema.commits.c.version))) or 0
    database.connection.execute(schema.commits.insert().values(version=latest + 2, touched=b""))
    logger.warning("migrated %s to format %s; the old one is kept as %s", database.name, schema.VERSION, copy)
