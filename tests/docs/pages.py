"""The manual's pages, as their examples and tables."""

import re
from typing import NamedTuple

from worlds import ROOT

BLOCK = re.compile(r"(?:`(?P<file>[^`\s]+)`:\n\n)?^```(?P<language>\w+)\n(?P<text>.*?)^```$", re.M | re.S)


class Block(NamedTuple):
    file: str | None  # named just above it
    language: str
    text: str
    line: int


def read(page):
    return (ROOT / "docs" / page).read_text(encoding="utf-8")


def blocks(page):
    text = read(page)
    return [
        Block(*found.groups(), text.count("\n", 0, found.start("text")) + 1) for found in BLOCK.finditer(text)
    ]


def section(page, heading):
    return re.split(r"\n#+ ", read(page).split(f"# {heading}\n")[1])[0]


def first_column(page, heading):
    """The name that starts each table row of a section."""
    return re.findall(r"^\| `([\w<>]+)", section(page, heading), re.M)
