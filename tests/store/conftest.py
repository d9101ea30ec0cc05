import shutil

import pytest

from questengine.store import schema, versions

NEXT_FORMAT = """
import sqlalchemy as sa
from alembic import op
revision, down_revision = "9000", "{current}"
def upgrade():
    op.add_column("players", sa.Column("title", sa.Text))
    {more}
"""


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    def release(more=""):
        folder = shutil.copytree(versions.MIGRATIONS, tmp_path / "migrations")
        (folder / "versions" / "next.py").write_text(NEXT_FORMAT.format(current=schema.VERSION, more=more))
        monkeypatch.setattr(versions, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "VERSION", "9000")

    return release


@pytest.fixture(params=["sqlite", "postgres"])
def either(request, world):
    """`world`, on each kind of database in turn."""
    on_file = request.param == "sqlite"
    world.db = world.path / "db" / "game.sqlite" if on_file else request.getfixturevalue("postgres_schema")
    return world
