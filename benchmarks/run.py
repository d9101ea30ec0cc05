"""The quest cycle on questengine and on its peers, side by side. Each one's final state is verified.

    python benchmarks/run.py [--cycles 300000] [--rounds 3] [--chart docs/speed.svg]

A peer whose program is missing is left out. On Debian, these bring all of them:

    apt-get install redis-server tarantool liblua5.1-0-dev g++ && pip install redis hiredis
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import peers
from chart import bar_chart

from questengine.engine import runner

CROWD = ("--players", str(peers.PLAYERS))


def stress(world: Path, cycles: int, *options: str) -> float:
    # -P keeps the checkout off the import path, so that the installed package is the one timed.
    command = [sys.executable, "-P", "-m", "questengine", "--world", str(world), "stress", "--json"]
    result = json.loads(subprocess.check_output([*command, "--cycles", str(cycles), *options]))
    if not result["verified"]:
        raise SystemExit(f"questengine did not verify: {result}")
    return result["seconds"] * 1e6 / cycles


def contenders(world: Path, cycles: int) -> dict[tuple[str, str], Callable[[], float]]:
    def peer(name: str) -> Callable[[], float]:
        return partial(peers.per_million, name, cycles)

    return {
        ("solo", "cpp"): peer("cpp"),
        ("solo", "lupa"): peer("lupa"),
        ("solo", "questengine"): partial(stress, world, cycles),
        ("crowd", "questengine, 2 workers"): partial(stress, world, cycles, *CROWD, "--workers", "2"),
        ("crowd", "questengine"): partial(stress, world, cycles, *CROWD, "--workers", "1"),
        ("crowd", "tarantool"): peer("tarantool"),
        ("crowd", "redis"): peer("redis"),
        ("crowd", "sqlalchemy"): peer("sqlalchemy"),
    }


def measure(cycles: int, rounds: int) -> dict[tuple[str, str], list[float]]:
    """The rounds take turns, so that a slow minute of the machine's falls on everyone."""
    with tempfile.TemporaryDirectory() as folder:
        world = Path(folder)
        (world / "lua" / "npc").mkdir(parents=True)
        shutil.copy(peers.CYCLE, world / "lua" / "npc")
        remaining = contenders(world, cycles)
        times: dict[tuple[str, str], list[float]] = {}
        for _ in range(rounds):
            for key, run in list(remaining.items()):
                try:
                    seconds = run()
                except (FileNotFoundError, ImportError, subprocess.CalledProcessError) as error:
                    if key[1].startswith("questengine"):
                        raise
                    print(f"{key[1]} is left out: {error}", file=sys.stderr)
                    del remaining[key]
                else:
                    times.setdefault(key, []).append(seconds)
        return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cycles", type=int, default=300_000, help="a multiple of 1,000")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--chart", type=Path, help="write an SVG chart here")
    args = parser.parse_args()
    print(f"questengine is {'not ' * runner.__file__.endswith('.py')}compiled\n")
    times = measure(args.cycles, args.rounds)
    print("| Workload | Program | Seconds per million cycles | Range |\n|---|---|---:|---:|")
    for (workload, name), found in times.items():
        print(f"| {workload} | {name} | {median(found):.1f} | {min(found):.1f}–{max(found):.1f} |")
    if args.chart:
        medians = {key: median(found) for key, found in times.items() if key[1] != "sqlalchemy"}
        args.chart.write_text(bar_chart(medians), "utf-8")


if __name__ == "__main__":
    main()
