"""Small worlds for tests."""

from pathlib import Path
from textwrap import dedent

from questengine import CreatePlayer, Engine

ROOT = Path(__file__).parent.parent
MONDAY_NOON = 1_704_110_400  # 2024-01-01 12:00 UTC
AWKWARD = [
    "it's",
    'a "b"',
    "back\\slash\\",
    "%s %(x)s $1 :name ?",
    "{a,b}",
    "NULL",
    "\t\n\x01\x7f",
    "阿达 🥔",
    "\\u0000",
]


class Clock:
    def __init__(self, now=MONDAY_NOON):
        self.now = now

    def __call__(self):
        return self.now

    def advance(self, seconds):
        self.now += seconds


class World:
    def __init__(self, path, clock):
        self.path, self.clock, self._engines = path, clock, []
        self.db = path / "db" / "game.sqlite"
        (path / "lua").mkdir(parents=True)

    def write(self, name, content):
        """Text loses its indentation and a first empty line, so line 1 is the first that is written."""
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(
            content if isinstance(content, bytes) else dedent(content).removeprefix("\n").encode()
        )
        return self

    def open(self, **options):
        """One more engine on the world's database."""
        engine = Engine(self.path, **{"db": self.db, "clock": self.clock, "seed": 1, **options})
        self._engines.append(engine)
        return engine

    def start(self, lua=None, data=None, settings=None, players=(1,), **options):
        """Write the one script, the tables and the settings, then open it and create players."""
        for name, text in (
            ("lua/npc/main.lua", lua),
            ("data/tables.toml", data),
            ("questengine.toml", settings),
        ):
            if text is not None:
                self.write(name, text)
        engine = self.open(**options)
        assert all(reply.ok for reply in engine.run_all(CreatePlayer(n, f"Player {n}") for n in players))
        return engine

    def restart(self, **options):
        self.close()
        return self.open(**options)

    def close(self):
        while self._engines:
            self._engines.pop().close()
