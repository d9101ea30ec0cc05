"""Every command and read through the API, and every tool through the CLI, on each world given.

    python benchmarks/width.py . generated:1480 generated:14800 [--db URL] [--skip-cli]

A command's time is its median in microseconds: in a batch of 200, then alone with its own commit.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import median

from generate import TOP_LEVEL, generate
from timing import seconds, side_by_side

import questengine as q

BATCH, SINGLES = 200, 30
TOOLS = ("player show 1", "journal 1", "click 1 {npc}", "why 1 {quest}", "functions", "check", "graph --json")


def steps(engine: q.Engine, quest: int) -> Iterator[tuple[str, Callable[[int], q.Command]]]:
    """One player's life, in an order in which each step succeeds."""
    row = engine.catalogue.quests[quest]
    item, hunt = min(engine.catalogue.items or [1]), row.objectives[0]
    yield "CreatePlayer", lambda p: q.CreatePlayer(p, "Ada")
    yield "SetVar", lambda p: q.SetVar(p, "level", TOP_LEVEL)
    yield "GiveItem", lambda p: q.GiveItem(p, item, 2)
    yield "TakeItem", lambda p: q.TakeItem(p, item)
    yield "GiveItem with a request_id", lambda p: q.GiveItem(p, item, request_id=f"{engine.commits}-{p}")
    yield "Click", lambda p: q.Click(p, row.givers[0])
    yield "Choose", lambda p: q.Choose(p, next(o.id for o in engine.menu(p) if o.quest == quest))
    yield "Close", q.Close
    if row.accept_talk:
        yield "", lambda p: q.Accept(p, quest)
    yield "Abandon", lambda p: q.Abandon(p, quest)
    yield "", lambda p: q.Accept(p, quest)
    yield "Fail", lambda p: q.Fail(p, quest)
    yield "Accept", lambda p: q.Accept(p, quest)
    yield "Report", lambda p: q.Report(p, hunt.kind, hunt.targets[0], hunt.count)
    yield "Submit", lambda p: q.Submit(p, quest, min(row.reward_choices, default=None))
    yield "Invoke", lambda p: q.Invoke("Lua_Mession_Effect", [p, "mail", "hello"])
    effects = (effect.id for effect in engine.outbox())
    yield "Ack", lambda _: q.Ack([next(effects)])
    yield "Execute", lambda p: q.Execute(f"return Lua_Mession_AddVar({p}, 'gold', 1)")
    yield "Tick", lambda _: q.Tick()
    yield "DeletePlayer", q.DeletePlayer


def simplest_quest(engine: q.Engine) -> int:
    return next(
        quest.id
        for quest in engine.catalogue.quests.values()
        if quest.givers and not quest.after and [goal.kind for goal in quest.objectives] == ["kill"]
    )


def timed(engine: q.Engine, commands: Sequence[q.Command]) -> float:
    replies: list[q.Reply] = []
    took = seconds(lambda: replies.extend(engine.run_all(commands)))
    if refused := [reply for reply in replies if not reply.ok]:
        raise SystemExit(f"{commands[0]}: {refused[0].detail}")
    return took * 1e6 / len(commands)


def api(engine: q.Engine) -> dict[str, str]:
    quest, found = simplest_quest(engine), {}
    groups = [range(1000 * n, 1000 * n + BATCH) for n in range(1, 6)]
    for name, command in steps(engine, quest):
        batched = median(timed(engine, [command(p) for p in group]) for group in groups)
        alone = median(timed(engine, [command(p)]) for p in range(2, 2 + SINGLES))
        found[name] = f"{batched:.0f} / {alone:.0f}"
    npcs = sorted(engine.catalogue.given_by)[:8]
    engine.run_all([q.CreatePlayer(1, "Ada"), q.SetVar(1, "level", TOP_LEVEL), q.Accept(1, quest)])
    reads = {"player": (), "journal": (), "menu": (), "markers": (npcs,), "why": (quest,)}
    for name, args in reads.items():
        found[f"{name}()"] = f"{side_by_side(200, partial(getattr(engine, name), 1, *args))[0] * 1e6:.0f}"
    found["outbox()"] = f"{side_by_side(200, engine.outbox)[0] * 1e6:.0f}"
    found["reload(), seconds"] = f"{seconds(engine.reload):.2f}"
    return {name: figure for name, figure in found.items() if name}


def cli(engine: q.Engine, db: str) -> dict[str, str]:
    def python(*words: str) -> Callable[[], object]:
        return partial(subprocess.run, [sys.executable, "-P", *words], check=True, stdout=subprocess.DEVNULL)

    quest, found = engine.catalogue.quests[simplest_quest(engine)], {}
    works = {"import typer, sqlalchemy": python("-c", "import typer, sqlalchemy")}
    for tool in TOOLS:
        words = tool.format(npc=quest.givers[0], quest=quest.id).split()
        where = ["--db", db] if "1" in words else []
        works[tool.partition(" 1")[0]] = python(
            "-m", "questengine", "--world", str(engine.world), *where, *words
        )
    for name, took in zip(works, side_by_side(3, *works.values()), strict=True):
        found[f"`{name}`, seconds"] = f"{took:.2f}"
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("worlds", nargs="+", help="a folder, or generated:QUESTS")
    parser.add_argument("--db", help="the URL of an empty scratch database; by default a temporary file")
    parser.add_argument("--skip-cli", action="store_true")
    args = parser.parse_args()
    columns = []
    for name in args.worlds:
        with tempfile.TemporaryDirectory() as scratch:
            size = name.removeprefix("generated:")
            world = Path(name) if size == name else generate(Path(scratch, "world"), int(size))
            db = args.db or str(Path(scratch, "game.sqlite"))
            with q.Engine(world, db) as engine:
                columns.append(api(engine) | ({} if args.skip_cli else cli(engine, db)))
                engine.run(q.DeletePlayer(1))
    print("| | " + " | ".join(args.worlds) + " |\n|---|" + "---:|" * len(columns))
    for row in columns[0]:
        print(f"| {row} | " + " | ".join(column[row] for column in columns) + " |")


if __name__ == "__main__":
    main()
