"""The manual's lists hold all that the engine has, and nothing else."""

import inspect
import re

import pytest
from docs.pages import first_column, read, section
from worlds import ROOT

import questengine
from questengine import Command, Engine, Execute, plugin
from questengine.engine.replies import Outcome
from questengine.rules.markup import STYLES, VALUED_STYLES
from questengine.rules.scripts import INSTANCE_HOOKS, QUEST_HOOKS

REASON = re.compile(r'\b(?:Refusal|Misuse|_missing|super\(\).__init__)\(\s*"([a-z_]+)"')
# A script's own mistakes, which reach the game as script_error or as a fault in the content.
ONLY_INSIDE_SCRIPTS = {"loading", "read_only", "unknown_instance"}


def test_every_command_is_listed():
    public = [getattr(questengine, name) for name in questengine.api.__all__]
    commands = {each.__name__ for each in public if inspect.isclass(each) and issubclass(each, Command)}
    assert set(first_column("embedding.md", "Commands")) == commands - {"Command"}


def test_every_argument_of_the_engine_is_listed():
    assert first_column("embedding.md", "The Engine") == list(inspect.signature(Engine).parameters)


def test_every_read_exists():
    assert set(first_column("embedding.md", "Reads")) <= set(dir(Engine))


def test_every_field_of_a_reply_is_listed():
    assert {*first_column("embedding.md", "Replies"), "detail"} == set(Outcome.__struct_fields__)


def test_every_reason_is_listed():
    sources = (
        file.read_text(encoding="utf-8")
        for layer in ("engine", "script", "rules", "state")
        for file in (ROOT / "questengine" / layer).rglob("*.py")
    )
    reasons = {reason for source in sources for reason in REASON.findall(source)}
    assert set(first_column("embedding.md", "Reasons")) == reasons - ONLY_INSIDE_SCRIPTS


@pytest.mark.parametrize("name", plugin.__all__)
def test_every_name_for_plugins_is_described(name):
    assert re.search(rf"\b{name}\b", section("embedding.md", "Your own functions"))


def test_every_hook_is_listed():
    hooks = {f"Quest_<id>_{hook}" for hook in QUEST_HOOKS} | {
        f"Instance_<id>_{hook}" for hook in INSTANCE_HOOKS
    }
    listed = first_column("scripting.md", "Hooks")
    assert {name for name in listed if name.startswith(("Quest", "Instance"))} == hooks


def test_every_tag_is_listed():
    assert set(re.findall(r"</(\w+)>", section("scripting.md", "Rich text"))) == {*STYLES, *VALUED_STYLES}


def test_the_sandbox_has_just_the_globals_that_are_listed(world):
    engine = world.start()
    available, _, missing = section("scripting.md", "The sandbox").partition("There is no")
    listed = set(re.findall(r"`(\w+)`", available)) - {"randomseed", "dump"}
    listed |= set(first_column("scripting.md", "Reading the tables"))
    assert {name for name in engine.game.host.globals if "_Mession_" not in name} == listed
    for name in re.findall(r"`(\w+)`", missing.partition(", and no")[0]):
        assert engine.run(Execute(f"return rawget(_G, '{name}') == nil")).values == [True]


@pytest.mark.parametrize("page", ["tutorial.md", "scripting.md", "rules.md", "embedding.md"])
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", read(page)):
        headings = re.findall(r"^#+ (.+)", read(target or page), re.M)
        anchors = [re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-")) for heading in headings]
        assert not anchor or anchor in anchors, f"{target}#{anchor}"
