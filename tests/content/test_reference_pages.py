import re
from pathlib import Path

import pytest
from content.helpers import load, only_problem

from questengine.content.settings import Encodings, Limits, Settings
from questengine.content.tables import TABLES

DOCS = Path(__file__).parents[2] / "docs"
TABLES_PAGE = (DOCS / "tables.md").read_text(encoding="utf-8")
SETTINGS_PAGE = (DOCS / "settings.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"`data/(\S+)`:\n\n```\w+\n(.*?)```", TABLES_PAGE, re.DOTALL))


def test_the_table_examples_make_one_world(tmp_path):
    world = load(tmp_path, EXAMPLES)
    assert [len(quest.objectives) for quest in world.quests.values()] == [1, 2, 1]
    assert world.npcs and world.items and world.triggers and world.instances


def test_the_example_problem_is_what_the_loader_says(tmp_path):
    mistyped = EXAMPLES["quests.csv"].replace("daily", "dayly")
    assert str(only_problem(tmp_path, EXAMPLES | {"quests.csv": mistyped})) in TABLES_PAGE


@pytest.mark.parametrize("table", TABLES)
def test_every_column_is_described(table):
    section = TABLES_PAGE.split(f"\n## {table}\n")[1].split("\n## ")[0]
    assert re.findall(r"^\| \**`(\w+)`", section, re.MULTILINE) == list(TABLES[table].columns)


def test_the_settings_example_loads(tmp_path):
    (example,) = re.findall(r"```toml\n(.*?)```", SETTINGS_PAGE, re.DOTALL)
    settings = load(tmp_path, {}, example).settings
    assert (settings.timezone, settings.vars["level"], settings.limits.timers) == ("Asia/Shanghai", 1, 20)


@pytest.mark.parametrize("section", [Settings(), Encodings(), Limits()], ids=lambda s: type(s).__name__)
def test_every_setting_is_described_with_its_default(section):
    for name in section.__struct_fields__:
        default = getattr(section, name)
        if isinstance(default, str | int | float):
            shown = f'"{default}"' if isinstance(default, str) else f"{default:_}"
            assert f"| `{name}` | `{shown}` |" in SETTINGS_PAGE
        else:
            assert f"`{name}`" in SETTINGS_PAGE or f"[{name}]" in SETTINGS_PAGE
