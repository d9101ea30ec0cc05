"""A PostgreSQL server of the tests' own, in a temporary folder, on a Unix socket."""

import os
import shutil
import subprocess
import tempfile
from itertools import count
from pathlib import Path
from urllib.parse import quote, urlsplit

IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
AS_USER = {"user": "nobody", "group": 65534, "extra_groups": []} if IS_ROOT else {}  # PostgreSQL refuses root
SETTINGS = """
listen_addresses = ''
unix_socket_directories = '{folder}'
port = 5432
fsync = {fsync}
"""


def programs():
    """The folder of PostgreSQL's programs, or None. Debian keeps them off the PATH."""
    if os.name != "posix":
        return None
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda at: float(at.parts[-3]))
    initdb = installed[-1] if installed else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent


class Cluster:
    def __init__(self, fsync="on"):
        # Not under pytest's folder, which is private, and too long a path for a socket.
        self.folder = Path(tempfile.mkdtemp(prefix="questengine-pg-"))
        self.data = self.folder / "data"
        self._numbers = count(1)
        if AS_USER:
            shutil.chown(self.folder, AS_USER["user"])
        self.run("initdb", "--no-sync", "--auth=trust", "--username=tests", "--encoding=UTF8", "--locale=C")
        with (self.data / "postgresql.conf").open("a", encoding="utf-8") as settings:
            settings.write(SETTINGS.format(folder=self.folder, fsync=fsync))
        self.start()

    def url(self, database="postgres", user="tests"):
        return f"postgresql://{user}@/{database}?host={quote(str(self.folder))}&port=5432"

    def new_database(self, options=""):
        """The URL of an empty database."""
        name = f"game{next(self._numbers)}"
        execute(self.url(), f"CREATE DATABASE {name} {options}")
        return self.url(name)

    def new_schema(self):
        """The URL of an empty game in a shared database, which is far quicker to make."""
        return f"{self.url()}&options=-csearch_path%3Dgame{next(self._numbers)}"

    def drop_database(self, url):
        execute(self.url(), f"DROP DATABASE {urlsplit(url).path[1:]} WITH (FORCE)")

    def drop_schema(self, url):
        execute(self.url(), f"DROP SCHEMA IF EXISTS {url.rpartition('%3D')[2]} CASCADE")

    def start(self):
        self.run("pg_ctl", "start", "--wait", "--log", self.folder / "log")

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash."""
        self.run("pg_ctl", "stop", "--wait", "--mode", mode)

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def close(self):
        if (self.data / "postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def run(self, program, *arguments):
        """Run one of PostgreSQL's programs as the cluster's owner."""
        done = subprocess.run(
            [programs() / program, *arguments],
            cwd=self.folder,
            env={"PATH": os.defpath, "LC_ALL": "C", "PGDATA": str(self.data)},
            capture_output=True,
            encoding="utf-8",
            **AS_USER,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout


def execute(url, sql):
    """Run SQL from outside any engine, on the game's tables. Returns its rows, if it has any."""
    import psycopg

    with psycopg.connect(url, autocommit=True, client_encoding="UTF8") as connection:
        if "search_path" not in url:
            connection.execute("SET search_path = questengine, public")
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None
