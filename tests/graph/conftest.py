import os
import shutil

import pytest
from graph.village import QUESTS, TABLES

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1400,900"
)


def program(*names):
    """Its path. A machine may lack it, but CI may not."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{names[0]} is not installed")
    return found


@pytest.fixture
def dot():
    return program("dot")


@pytest.fixture(scope="session")
def browser():
    chromium, driver = program("chromium", "chromium-browser", "google-chrome"), program("chromedriver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*FLAGS.split(), *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as started:
        yield started


@pytest.fixture
def village(world):
    for name, text in {"data/quests.csv": QUESTS, **TABLES}.items():
        world.write(name, text)
    return world
