"""Every command, read and tool, through the API, HTTP and the command line, on each world given.

    python benchmarks/width.py . generated:1480 generated:14800 [--db URL] [--only api http cli]

Each figure is a median. A command has two: in a batch of 200, then alone with its own commit.
"""

import argparse
import shutil
import tempfile
from pathlib import Path

import width_calls
import width_cli
from generate import generate
from width_life import add_probes

import questengine as q

INTERFACES = {
    "api": ("API, microseconds", width_calls.through_api),
    "http": ("HTTP, microseconds", width_calls.through_http),
    "cli": ("Command line, seconds", width_cli.through_cli),
}


def copy_of(name: str, folder: Path) -> Path:
    size = name.removeprefix("generated:")
    if size != name:
        return generate(folder, int(size))
    for part in ("lua", "data", "scenarios"):
        if Path(name, part).is_dir():
            shutil.copytree(Path(name, part), folder / part, copy_function=shutil.copyfile)
    if Path(name, "questengine.toml").exists():
        shutil.copyfile(Path(name, "questengine.toml"), folder / "questengine.toml")
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("worlds", nargs="+", help="a folder, or generated:QUESTS")
    parser.add_argument("--db", help="the URL of an empty scratch database; by default a temporary file")
    parser.add_argument("--only", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    args = parser.parse_args()
    for title, measure in map(INTERFACES.get, args.only):
        columns = []
        for name in args.worlds:
            with tempfile.TemporaryDirectory() as scratch:
                world = copy_of(name, Path(scratch, "world"))
                add_probes(world)
                db = args.db or str(Path(scratch, "game.sqlite"))
                with q.Engine(world, db) as engine:
                    columns.append(measure(engine, db))
                    engine.run_all(map(q.DeletePlayer, engine.players()))
        print(f"\n| {title} | " + " | ".join(args.worlds) + " |\n|---|" + "---:|" * len(columns))
        for row in columns[0]:
            print(f"| {row} | " + " | ".join(column[row] for column in columns) + " |", flush=True)


if __name__ == "__main__":
    main()
