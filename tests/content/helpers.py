"""Writes small worlds for the content tests."""

from io import BytesIO
from pathlib import Path

import openpyxl
import pytest
from msgspec.structs import replace

from questengine.content import Catalogue, load_catalogue
from questengine.content.catalogue import Quest, Source
from questengine.problems import ContentError, Problem

Files = dict[str, str | bytes]


def load(world: Path, files: Files, settings: str | None = None) -> Catalogue:
    """Load a world whose data/ holds these files."""
    for name, content in files.items():
        path = world / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    if settings is not None:
        (world / "questengine.toml").write_bytes(settings.encode())
    return load_catalogue(world)


def problems(world: Path, files: Files, settings: str | None = None) -> list[Problem]:
    with pytest.raises(ContentError) as caught:
        load(world, files, settings)
    assert all(problem.help for problem in caught.value.problems)
    return caught.value.problems


def only_problem(world: Path, files: Files, settings: str | None = None) -> Problem:
    found = problems(world, files, settings)
    assert len(found) == 1, found
    return found[0]


def quests_of(catalogue: Catalogue) -> list[Quest]:
    """The quests without their sources, to compare between formats."""
    return [
        replace(
            quest, source=Source(), objectives=tuple(replace(o, source=Source()) for o in quest.objectives)
        )
        for quest in catalogue.quests.values()
    ]


def workbook(sheets: dict[str, list[list[object]]], formats=None, merge=None) -> bytes:
    """`formats` (by cell) and `merge` (a range) apply to the last sheet."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    for cell, code in (formats or {}).items():
        sheet[cell].number_format = code
    if merge:
        sheet.merge_cells(merge)
    book.save(saved := BytesIO())
    return saved.getvalue()
