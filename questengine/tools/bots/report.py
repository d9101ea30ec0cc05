"""A load test, laid out for reading."""

from collections.abc import Iterator
from typing import Final

from questengine.tools.bots.load import Load
from questengine.tools.bots.timing import Spread

MOST_LISTED: Final = 10


def lines(load: Load) -> Iterator[str]:
    yield (
        f"{load.cycles:,} commands of {load.players:,} bots in {load.seconds:,.2f} s of the engine's time:"
        f" {load.commands_per_second:,} commands/s"
    )
    where = f"synced to disk in {load.folder}" if load.on_disk else f"in {load.folder}, which is only memory"
    yield f"  commits  {load.commits:,}, {where}"
    yield ""
    yield f"{'':32}{'ms until the reply':>36}{'ms of its own work':>36}"
    yield f"{'Command':12}{'count':>10}{'refused':>10}{_HEADINGS}{_HEADINGS}"
    for each in load.commands:
        times = _cells(each.latency_ms) + _cells(each.work_ms)
        yield f"{each.name:12}{each.count:10,}{each.refused:10,}{times}"
    if slowest := load.handlers[:MOST_LISTED]:
        width = max(len("Slowest handlers, in ms"), *(len(handler.name) for handler in slowest))
        yield ""
        yield f"{'Slowest handlers, in ms':{width}}{'calls':>10}{_HEADINGS}"
        for handler in slowest:
            place = f"{handler.file}:{handler.line}"
            yield f"{handler.name:{width}}{handler.calls:10,}{_cells(handler.work_ms)}  {place}"
    if load.script_errors:
        yield ""
        yield "Script errors; `questengine explore` finds the steps to each:"
        for detail, count in list(load.script_errors.items())[:MOST_LISTED]:
            yield f"{count:10,}  {detail}"
    yield ""
    if load.verified:
        yield f"Verified: the reopened database holds the bots' {load.hand_ins:,} hand-ins."
    else:
        yield f"NOT verified: the reopened database does not hold the bots' {load.hand_ins:,} hand-ins."


_HEADINGS: Final = "".join(f"{name:>9}" for name in Spread.__struct_fields__)


def _cells(spread: Spread) -> str:
    return "".join(f"{value:9.3f}" for value in (spread.p50, spread.p95, spread.p99, spread.max))
