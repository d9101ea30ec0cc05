import pytest

from questengine.cli import main

SCRIPT = """
NPC_1_NAME = "Old Guard"
function NPC_1_OnDefault(map, p)
  Lua_Mession_Say(p, "Halt!")
  Lua_Mession_Option(p, "Pay the toll", "Pay")
  Lua_Mession_Ask(p, "Password", "Listen")
end
function Pay(map, p) Lua_Mession_AddVar(p, "paid", 5) end
function Listen(map, p, word) Lua_Mession_Say(p, "<b>{1}</b>, eh?", word) end
function Roll() print("rolling") return math.random(1000000) end
"""
TABLES = """
items = [{ id = 300, name = "Wolf pelt" }]
quests = [{ id = 1, name = "Wolves", givers = 1, time_limit = "2d" }]
objectives = [{ quest = 1, key = "wolves", kind = "kill", targets = 101, count = 2 }]
"""


@pytest.fixture
def gate(world):
    return world.write("lua/npc/guard.lua", SCRIPT).write("data/tables.toml", TABLES)


@pytest.fixture
def edit(gate):
    """A step of `play` that changes the script, as an editor would."""
    return lambda old, new: lambda: gate.write("lua/npc/guard.lua", SCRIPT.replace(old, new))


class Typist:
    def __init__(self, lines):
        self.lines = lines

    def isatty(self):
        return False

    def __iter__(self):
        for line in self.lines:
            if callable(line):
                line()
            else:
                yield line


@pytest.fixture
def play(gate, capsys, monkeypatch):
    """Pipes lines to `play`, calling any function among them. Gives the exit code and all output."""

    def play(*lines, options=()):
        monkeypatch.setattr("sys.stdin", Typist(lines))
        code = main(["--world", str(gate.path), "play", *options])
        return code, "".join(capsys.readouterr())

    return play
