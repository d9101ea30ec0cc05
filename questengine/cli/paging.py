"""Lists that may hold millions of rows, printed a page at a time."""

from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Final, TypeVar

import typer

from questengine.rules.values import LARGEST

PAGE: Final = 10_000

After = Annotated[int, typer.Option(min=0, max=LARGEST, metavar="ID", help="Start after this ID.")]
Limit = Annotated[int | None, typer.Option(min=1, metavar="N", help="List at most so many.")]
Row = TypeVar("Row")


def rows(
    fetch: Callable[[int, int], Sequence[Row]], id_of: Callable[[Row], int], after: int, limit: int | None
) -> Iterator[Row]:
    """`fetch(after, size)` gives the next page, in order of ID."""
    left = limit or LARGEST
    while left and (page := fetch(after, min(PAGE, left))):
        yield from page
        after, left = id_of(page[-1]), left - len(page)
