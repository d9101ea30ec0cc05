"""Timing each verb and tool as a process of its own."""

import re
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from statistics import median

import msgspec
from timing import seconds, side_by_side
from width_life import life, settle_in

import questengine as q

ROUNDS = 3
READS = ("player show 1", "player list", "player export 1", "journal 1", "menu 1", "markers 1", "outbox")
TOOLS = ("functions", "check", "graph --json", "test probe", "play", "explore --seconds 120")


def python(*words: object, typed: str = "") -> None:
    line = [sys.executable, "-P", *map(str, words)]
    ended = subprocess.run(line, input=typed.encode(), check=False, stdout=subprocess.DEVNULL)
    if ended.returncode > ("explore" in words):  # a generated world has free rewards to find
        ended.check_returncode()


def words_of(command: q.Command) -> list[object]:
    """The verb that runs it."""
    name, fields = type(command).__name__, msgspec.structs.asdict(command)
    verb = re.sub(r"\B(?=[A-Z])", "-", name.removesuffix("Player")).lower()
    request_id, _ = fields.pop("request_id"), fields.pop("map", 0)
    words: list[object] = ["player", verb] if name.endswith("Player") else [verb]
    for value in fields.values():
        words += value if isinstance(value, list | tuple) else [value] * (value is not None)
    return words + ["--request-id", request_id] * bool(request_id)


def through_cli(engine: q.Engine, db: str) -> dict[str, str]:
    def line(words: Sequence[object], typed: str = "") -> partial[None]:
        return partial(python, "-m", "questengine", "--world", engine.world, *words, typed=typed)

    imports, found = [], {}
    for name, command in life(engine):
        times = [seconds(line(["--db", db, *words_of(command(player))])) for player in range(2, 2 + ROUNDS)]
        imports.append(seconds(partial(python, "-c", "import typer, sqlalchemy")))
        if name:
            found[name] = median(times)
    quest, _ = settle_in(engine)
    for read in (*READS, f"why 1 {quest}"):
        [found[read.partition(" 1")[0]]] = side_by_side(ROUNDS, line(["--db", db, *read.split()]))
    steps = (engine.world / "scenarios" / "probe.scenario").read_text("utf-8")
    for tool in TOOLS:
        [found[tool.split()[0]]] = side_by_side(1 if "explore" in tool else ROUNDS, line(tool.split(), steps))
    found["db backup"] = seconds(line(["--db", db, "db", "backup"]))
    found["import typer, sqlalchemy"] = median(imports)
    return {name: f"{took:.2f}" for name, took in found.items()}
