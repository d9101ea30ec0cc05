"""Shared by the benchmarks that compare two things."""

import time
from collections.abc import Callable
from statistics import median


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def side_by_side(rounds: int, *works: Callable[[], object]) -> list[float]:
    """The median time of each, taking turns."""
    return [
        median(column)
        for column in zip(*([seconds(work) for work in works] for _ in range(rounds)), strict=True)
    ]
